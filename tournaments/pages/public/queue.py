"""What a page says of a tournament that waits for the workers."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from tournaments.access import find_tournament
from tournaments.history.progress import wait_of


@require_safe
def queue_notice(request: HttpRequest, pk: int) -> HttpResponse:
    """A region of the tournament's page. It changes with no new revision, so it is not cached."""
    tournament = find_tournament(pk)
    context = {"tournament": tournament, "wait": wait_of(tournament)}
    return render(request, "tournaments/parts/queue.html", context)

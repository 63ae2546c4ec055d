"""Where "Your table" leads, from any page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from tournaments.frame import remember, remembered_entries


@never_cache
@require_safe
def your_table(request: HttpRequest) -> HttpResponse:
    """The one private page that is in play, or else a choice of those that were opened."""
    entries = remembered_entries(request)
    in_play = [entry for entry in entries if not entry.tournament.is_finished] or entries[:1]
    if len(in_play) == 1:
        return redirect(in_play[0].private_path)
    context = {"entries": in_play, "noindex": True}
    response = render(request, "tournaments/scoring/your_table.html", context)
    remember(response, entries)
    return response

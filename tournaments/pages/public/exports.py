"""Downloads. They show the names that the viewer would see on the page."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from tournaments.caching import per_revision
from tournaments.exports.spreadsheets import export_tournament
from tournaments.finding import find_tournament


@require_safe
def tournament_file(request: HttpRequest, pk: int, file_type: str, table: str) -> HttpResponse:
    tournament = find_tournament(pk)
    build = partial(export_tournament, tournament, table, file_type)
    return per_revision(request, request.user, pk, build)

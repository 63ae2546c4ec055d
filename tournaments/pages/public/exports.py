"""Downloads. They show the names that the viewer would see on the page."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from clubs.privacy import names_for
from tournaments.exports.spreadsheets import export_tournament
from tournaments.finding import find_tournament


@require_safe
def tournament_file(request: HttpRequest, pk: int, file_type: str, table: str) -> HttpResponse:
    tournament = find_tournament(pk)
    return export_tournament(tournament, table, file_type, names_for(request.user, tournament.club))

"""A season's table, as rows for a spreadsheet."""

from django.http import HttpResponse
from django.utils.translation import gettext as _

from clubs.privacy import Names
from common.downloads import download
from common.spreadsheets.writing import Cell
from tournaments.models import Season
from tournaments.seasons.queries import table_of, tournaments_of


def export_season(season: Season, file_type: str, names: Names) -> HttpResponse:
    """The table, with the points of each tournament; a workbook also has the places behind it."""
    tournaments = [tournament for tournament in tournaments_of(season) if tournament.is_finished]
    who = season.get_by_display()
    table: list[list[Cell]] = [[_("Rank"), who, _("Total"), *(t.name for t in tournaments)]]
    places: list[list[Cell]] = [[who, _("Tournament"), _("Place"), _("Points"), _("Counts")]]
    for row in table_of(season, tournaments):
        name = row.name(names)
        earned = (finish.points if finish else None for _tournament, finish in row.finishes)
        table.append([row.rank, name, row.points, *earned])
        for tournament, finish in row.results:
            counts = _("yes") if finish.counted else _("no")
            places.append([name, tournament.name, finish.place, finish.points, counts])
    return download(season.name, file_type, {_("Standings"): table, _("Places"): places})

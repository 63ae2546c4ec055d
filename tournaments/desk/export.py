"""The organiser's list of entries, with the waiting list and all that the desk has noted."""

from django.http import HttpResponse
from django.utils.translation import gettext as _

from common.downloads import Rows, download
from common.spreadsheets.writing import Cell
from tournaments.models import Tournament


def desk_download(tournament: Tournament, file_type: str) -> HttpResponse:
    return download(tournament.name, file_type, {_("Desk list"): desk_rows(tournament)})


def desk_rows(tournament: Tournament) -> Rows:
    """Those who have a place, then those who wait, in turn. Another tournament can import it."""
    alone = tournament.rules.players_enter_alone
    header: list[Cell] = [_("Player")] if alone else [_("Team"), _("Player 1"), _("Player 2")]
    header += [_("Club"), _("Contact"), _("Note"), _("Paid")]
    header += [_("Number"), _("Checked in"), _("Waiting list")]
    rows = [header]
    staying = tournament.entries.with_players().filter(withdrawn=False)
    for entry in staying.order_by("waiting", "pk"):
        row: list[Cell] = [] if alone else [entry.name]
        row += [player.name for player in entry.players]
        row += [entry.affiliation, entry.contact, entry.note, _yes_or_no(entry.paid)]
        row += [entry.number, _yes_or_no(entry.checked_in), _yes_or_no(entry.waiting)]
        rows.append(row)
    return rows


def _yes_or_no(fact: bool) -> str:
    return _("yes") if fact else _("no")

"""What the desk reads: money as text, turns on the waiting list, and its own spreadsheet."""

from collections.abc import Mapping
from decimal import Decimal

from django import template
from django.http import HttpResponse
from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from common.downloads import download
from common.spreadsheets.writing import Cell
from tournaments.models import Entry, Tournament

# Templates load this module as `desk`.
register = template.Library()


@register.filter
def money(amount: Decimal | None, tournament: Tournament) -> str:
    """An amount as text, such as €12.50, or in French 12,50 €. A whole amount has no decimals."""
    if amount is None:
        return ""
    if amount < 0:
        return f"-{money(-amount, tournament)}"
    figure = number_format(amount, 2 if amount % 1 else 0, force_grouping=True)
    currency = tournament.currency
    if not currency or currency[-1].isalpha():
        return f"{figure}\N{NO-BREAK SPACE}{currency}".strip()
    return pgettext("money", "%(sign)s%(figure)s") % {"sign": currency, "figure": figure}


@register.filter
def for_entry(figures: Mapping[int, object], entry: Entry) -> object:
    return figures.get(entry.pk)


def turns_in_line(tournament: Tournament) -> dict[int, int]:
    """The position of each entry on the waiting list, from 1, by its id."""
    line = tournament.entries.on_the_waiting_list().values_list("pk", flat=True)
    return {pk: turn for turn, pk in enumerate(line, 1)}


def moved_up(tournament: Tournament) -> list[Entry]:
    """The entries that have moved up by themselves. Once play begins, they are here or not."""
    return list(tournament.entries.with_players().moved_up()) if tournament.is_open else []


def desk_download(tournament: Tournament, file_type: str) -> HttpResponse:
    """Those who have a place, then those who wait, in turn. Another tournament can import it."""
    alone = tournament.rules.players_enter_alone
    header: list[Cell] = [_("Player")] if alone else [_("Team"), _("Player 1"), _("Player 2")]
    header += [_("Club"), _("Contact"), _("Note"), _("Paid")]
    header += [_("Number"), _("Checked in"), _("Waiting list")]
    rows = [header]
    staying = tournament.entries.with_players().filter(withdrawn=False)
    for entry in staying.in_turn():
        row: list[Cell] = [] if alone else [entry.name]
        row += [player.name for player in entry.players]
        row += [entry.affiliation, entry.contact, entry.note, _yes_or_no(entry.paid)]
        row += [entry.number, _yes_or_no(entry.checked_in), _yes_or_no(entry.waiting)]
        rows.append(row)
    return download(tournament.name, file_type, {_("Desk list"): rows})


def _yes_or_no(fact: bool) -> str:
    return _("yes") if fact else _("no")

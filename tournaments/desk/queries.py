"""What the desk reads: money, takings, turns on the waiting list, and its own spreadsheet."""

from collections.abc import Iterable
from dataclasses import dataclass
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
    figure = number_format(amount, 2 if amount % 1 else 0, force_grouping=True)
    currency = tournament.currency
    if not currency or currency[-1].isalpha():
        return f"{figure}\N{NO-BREAK SPACE}{currency}".strip()
    return pgettext("money", "%(sign)s%(figure)s") % {"sign": currency, "figure": figure}


@dataclass(frozen=True)
class Takings:
    """The sums of a tournament's entry fees.

    `taken` counts every entry marked as paid, and `to_refund` those of them with no place.
    """

    entered: int
    checked_in: int
    waiting: int
    paid: int
    owing: list[Entry]
    taken: Decimal
    owed: Decimal
    to_refund: Decimal


def takings_of(tournament: Tournament, entries: Iterable[Entry]) -> Takings:
    fee, entries = tournament.fee or Decimal(0), list(entries)
    placed = [entry for entry in entries if not (entry.waiting or entry.withdrawn)]
    owing = [entry for entry in placed if fee and not entry.paid]
    paid, payments = sum(entry.paid for entry in placed), sum(entry.paid for entry in entries)
    return Takings(
        entered=len(placed),
        checked_in=sum(entry.checked_in for entry in placed),
        waiting=sum(entry.waiting and not entry.withdrawn for entry in entries),
        paid=paid,
        owing=sorted(owing, key=lambda entry: entry.number or 0),
        taken=fee * payments,
        owed=fee * len(owing),
        to_refund=fee * (payments - paid),
    )


def turn_in_line(entry: Entry) -> int | None:
    """1 for the first on the waiting list, and None for an entry that is not on it."""
    if not entry.waiting or entry.withdrawn:
        return None
    line = Entry.objects.filter(tournament=entry.tournament_id).on_the_waiting_list()
    return line.filter(pk__lte=entry.pk).count()


def desk_download(tournament: Tournament, file_type: str) -> HttpResponse:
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
    return download(tournament.name, file_type, {_("Desk list"): rows})


def _yes_or_no(fact: bool) -> str:
    return _("yes") if fact else _("no")

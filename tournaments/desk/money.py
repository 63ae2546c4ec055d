"""Fees and takings. The site only counts them."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from django import template
from django.utils.formats import number_format
from django.utils.translation import pgettext

from tournaments.models import Entry, Tournament

# Templates load this module as `desk`.
register = template.Library()


def in_words(amount: Decimal | None, currency: str) -> str:
    """An amount as text, such as €12.50, or in French 12,50 €. A whole amount has no decimals."""
    if amount is None:
        return ""
    figure = number_format(amount, 2 if amount % 1 else 0, force_grouping=True)
    if not currency or currency[-1].isalpha():
        return f"{figure}\N{NO-BREAK SPACE}{currency}".strip()
    return pgettext("money", "%(sign)s%(figure)s") % {"sign": currency, "figure": figure}


@register.filter
def money(amount: Decimal | None, tournament: Tournament) -> str:
    return in_words(amount, tournament.currency)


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

"""The columns that give a bot entry's strength in a spreadsheet."""

from django.utils.translation import gettext as _

from common.spreadsheets.writing import Cell
from tournaments.history.strengths import Strength


def strength_headings() -> list[Cell]:
    return [_("Strength"), _("Interval, low"), _("Interval, high"), _("Chance of being first")]


def strength_cells(strength: Strength | None) -> list[Cell]:
    if strength is None:
        return [None] * 4
    low, high = strength.estimate.interval
    return [
        round(strength.estimate.mean),
        round(low),
        round(high),
        round(strength.chance_of_first, 3),
    ]

"""What the model is told about a match."""

from math import sqrt
from typing import NamedTuple

# Two players' numbers, the smaller first. They are equal where one player has both seats.
Side = tuple[int, int]

HALF_THE_POINTS = 32.5
LUCK_PER_DEAL = 4.1
USUAL_TARGET = 5
# The points of this many deals pick the better side as often as a match to the usual target does.
DEALS_LIKE_USUAL = 6


class Result(NamedTuple):
    day: float
    """When it was played, in days from any fixed date."""
    winners: Side
    losers: Side
    margin: float | None = None
    """From `points_margin` or `score_margin`; None when only the winner is known."""
    on_points: bool = False
    """Whether the margin is a `points_margin`."""
    target: float = USUAL_TARGET
    """For a match of fixed length, see `like_target`."""


# A `Result`'s fields as a plain tuple, which is much quicker to make.
Fields = tuple[float, Side, Side, float | None, bool, float]


def like_target(target: int, fixed_deals: int | None) -> float:
    """A match's target, or if its length is fixed, the target of a match with as much luck."""
    return fixed_deals * USUAL_TARGET / DEALS_LIKE_USUAL if fixed_deals else target


def points_margin(points: int, deals: int) -> float:
    """The winners' points a deal above half, in units of the luck of that many deals."""
    return (points / deals - HALF_THE_POINTS) * sqrt(deals) / LUCK_PER_DEAL


def score_margin(won: float, lost: float) -> float:
    """A final score's margin, in units of the luck of a match of that length."""
    return (won - lost) / sqrt(won + lost) if won else 0.0

"""Turns matches into independent pieces of evidence: a duplicate is one, and so is a lone match."""

from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from ratings.algorithms.results import HALF_THE_POINTS, USUAL_TARGET, Side

# What one point a deal above half is usually worth. Each fit corrects it from who won.
ELO_PER_POINT = 175.0
# The variance of a side's points in one deal. Playing the cards both ways removes part of it.
LONE_LUCK = 18.0
DUPLICATE_LUCK = 10.5


class Played(NamedTuple):
    """One match, seen from its `first` side. A bot that partners itself is the side `(n, n)`."""

    first: Side
    second: Side
    won: float
    """1 if the first side won, 0 if it lost, and 0.5 for a draw."""
    points: int = 0
    """The first side's, over the complete deals."""
    deals: int = 0
    """0 when only the winner is known."""
    cards: Hashable = None
    """The seed. Two matches on one seed with the sides swapped are the legs of a duplicate."""
    target: int = USUAL_TARGET
    forfeit: bool = False
    """Whether the losers forfeited. The points of such a match are ignored."""


class Sample(NamedTuple):
    first: Side
    second: Side
    legs: int
    wins: float
    margin: float
    """How much better the first side played by its points, in Elo."""
    precision: float
    """One over the variance of `margin`, or 0 if there is no margin."""
    target: int
    forfeit: bool


def samples_of(matches: Iterable[Played]) -> Iterator[Sample]:
    """Join the legs of each duplicate. A leg whose pair is missing or forfeited stands alone."""
    waiting: dict[tuple[Hashable, Side, Side], Played] = {}
    for match in matches:
        first, second, won, _, deals, cards, target, forfeit = match
        if first == second:
            continue
        if forfeit or not deals:
            yield Sample(first, second, 1, won, 0.0, 0.0, target, forfeit)
        elif other_leg := waiting.pop((cards, second, first), None):
            yield _duplicate(other_leg, match)
        elif not cards or (cards, first, second) in waiting:
            yield _lone(match)
        else:
            waiting[cards, first, second] = match
    yield from map(_lone, waiting.values())


def margin_of(points: float, deals: int) -> float:
    """How much better a side played that took these points, in Elo."""
    return (points / deals - HALF_THE_POINTS) * ELO_PER_POINT


def precision_of(deals: int, luck: float) -> float:
    """One over the variance of a margin over that many deals."""
    return deals / (luck * ELO_PER_POINT**2)


def _lone(match: Played) -> Sample:
    margin, precision = margin_of(match.points, match.deals), precision_of(match.deals, LONE_LUCK)
    return Sample(match.first, match.second, 1, match.won, margin, precision, match.target, False)


def _duplicate(leg: Played, swapped: Played) -> Sample:
    deals = leg.deals + swapped.deals
    points = leg.points + 2 * HALF_THE_POINTS * swapped.deals - swapped.points
    margin, precision = margin_of(points, deals), precision_of(deals, DUPLICATE_LUCK)
    wins = leg.won + 1 - swapped.won
    return Sample(leg.first, leg.second, 2, wins, margin, precision, leg.target, False)

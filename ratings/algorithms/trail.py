"""Shares a rating from the joint fit out among the matches behind it, for charts and lists.

The joint fit has no order. So each match is judged against the present ratings of the others at
the table, and the running estimate is made to end exactly on the fit's.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import sqrt
from typing import NamedTuple

from ratings.algorithms.results import (
    DUPLICATE_LUCK,
    LONE_LUCK,
    Played,
    Side,
    margin_of,
    precision_of,
)
from ratings.algorithms.strength import ELO, NEW_BOT, Estimate, chance_of_winning


class Stage(NamedTuple):
    """One match's part in a rating."""

    chance: float
    """That the match's first side would win, given the rating before it."""
    before: float
    after: Estimate


def trail(
    subject: int | Side,
    matches: Sequence[Played],
    ratings: Mapping[Side, float],
    start: float,
    final: Estimate,
) -> list[Stage]:
    """A stage for each of a player's or a side's matches, which are given oldest first.

    `ratings` holds the present rating of every side in those matches. The subject is rated
    `start` before the first of them, and `final` after the last.
    """
    legs = Counter(match.cards for match in matches if match.cards)
    shares = [_share(subject, match.first) - _share(subject, match.second) for match in matches]
    gaps = [ratings[match.first] - ratings[match.second] for match in matches]

    # The running estimate is `final.mean + pull / precision`.
    precision = first_precision = 1 / NEW_BOT
    pull = (start - final.mean) * precision
    running = []
    for match, share, gap in zip(matches, shares, gaps, strict=True):
        its_pull, its_precision = _evidence(match, gap, legs[match.cards] > 1)
        pull, precision = pull + share * its_pull, precision + share**2 * its_precision
        running.append((pull / precision, precision))

    last_offset, last_precision = pull / precision, precision
    # The part of the error that comes from the other players' ratings.
    shared = final.deviation**2 - 1 / last_precision
    stages = []
    before = Estimate(start, sqrt(NEW_BOT)) if final.deviation else final
    for match, share, gap, (offset, precision) in zip(matches, shares, gaps, running, strict=True):
        learnt = last_precision - first_precision
        done = (precision - first_precision) / learnt if learnt else 1.0
        deviation = sqrt(min(NEW_BOT, max(0.0, 1 / precision + shared)))
        after = Estimate(final.mean + offset - done * last_offset, deviation)
        then = Estimate(gap + share * (before.mean - final.mean), abs(share) * before.deviation)
        # The anchor, which alone has no deviation, never moves.
        after = after if final.deviation else final
        stages.append(Stage(chance_of_winning(then, match.target), before.mean, after))
        before = after
    return stages


def _share(subject: int | Side, side: Side) -> float:
    """How much of this side's rating is the subject's."""
    return side.count(subject) / 2 if isinstance(subject, int) else float(side == subject)


def _evidence(match: Played, gap: float, is_leg: bool) -> tuple[float, float]:
    """How hard a match pulls on the gap between its sides, and how precisely it measures it."""
    if match.forfeit or not match.deals:
        chance = chance_of_winning(Estimate(gap, 0.0), match.target)
        return ELO * (match.won - chance), ELO**2 * chance * (1 - chance)
    precision = precision_of(match.deals, DUPLICATE_LUCK if is_leg else LONE_LUCK)
    return precision * (margin_of(match.points, match.deals) - gap), precision

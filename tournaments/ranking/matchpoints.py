"""Matchpoints, as in duplicate bridge: a side is compared with those who held the same cards."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

from tournaments.ranking.scoring import Outcome, OutcomeKind

AVERAGE = 50.0
AVERAGE_PLUS = 60.0

# Each entry's percentage, by round and entry. None is a round that is left out of its mean.
Percentages = Mapping[tuple[int, int], float | None]


def deal_percentages(points: Sequence[int], tables: int) -> list[float]:
    """Each side's share of the matchpoints, from the points that each made with the same cards.

    A side gets two matchpoints for each other side that made fewer, and one for each that made
    as many. Where only some of the round's `tables` played the deal, Neuberg's formula scales
    them up, since the best of a few has shown less than the best of all.
    """
    if len(points) == 1:
        return [AVERAGE]
    ordered, scale = sorted(points), tables / len(points)
    # Each is one more than the side's matchpoints.
    counts = (bisect_left(ordered, made) + bisect_right(ordered, made) for made in points)
    return [100 * (count * scale - 1) / (2 * (tables - 1)) for count in counts]


def match_percentages(made: Sequence[Sequence[int]], tables: int) -> list[float]:
    """North-South's percentage at each table, from their points on each of the same deals."""
    deals = [deal_percentages(points, tables) for points in zip(*made, strict=True)]
    return [fmean(at_table) for at_table in zip(*deals, strict=True)]


def outcome_percentages(
    outcomes: Iterable[Outcome], compared: Mapping[tuple[int, tuple[int, ...]], float]
) -> Percentages:
    """What each entry gets for each round. `compared` has first sides' shares, by round and side.

    A win by forfeit is worth the entry's own average, and at least `AVERAGE_PLUS`. That average
    counts a round that it forfeited or missed as 0, so that staying away cannot raise it.
    """
    percentages: dict[tuple[int, int], float | None] = {}
    own: dict[int, list[float]] = defaultdict(list)
    unopposed: list[tuple[int, int]] = []
    for outcome in outcomes:
        number, kind = outcome.round, outcome.kind
        first = compared.get((number, outcome.a), AVERAGE)
        sides = (outcome.a, first, outcome.score), (outcome.b, 100 - first, not outcome.score)
        for side, share, has_won in sides:
            for entry in side:
                if kind in (OutcomeKind.BYE, OutcomeKind.SIT_OUT, OutcomeKind.PENDING):
                    percentages[number, entry] = None
                elif kind is OutcomeKind.FORFEIT and has_won:
                    unopposed.append((number, entry))
                else:
                    own[entry].append(share if kind is OutcomeKind.PLAYED else 0)
                    percentages[number, entry] = own[entry][-1]
    for number, entry in unopposed:
        percentages[number, entry] = max(AVERAGE_PLUS, fmean(own[entry] or [0]))
    return percentages


def averages(
    entries: Iterable[int], rounds: Iterable[int], percentages: Percentages
) -> dict[int, float]:
    """Each entry's mean over those of `rounds` that are scored. A round that it missed is 0.

    One whose every round is left out stands at the average.
    """
    scored = set(rounds) & {number for number, _ in percentages}
    means = {}
    for entry in entries:
        own = (percentages.get((number, entry), 0) for number in scored)
        counted = [percentage for percentage in own if percentage is not None]
        means[entry] = round(fmean(counted or [AVERAGE]), 9) if scored else 0
    return means

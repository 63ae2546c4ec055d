"""Matchpoints, as in duplicate bridge: a side is compared with those who held the same cards."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

from tournaments.ranking.scoring import Outcome, OutcomeKind

AVERAGE = 50.0
AVERAGE_PLUS = 60.0

# Each entry's percentage, by round and entry.
Percentages = Mapping[tuple[int, int], float]


def deal_percentages(points: Sequence[int]) -> list[float]:
    """Each side's share of the matchpoints, from the points that each made with the same cards.

    A side gets two matchpoints for each other side that made fewer, and one for each that made
    as many.
    """
    if len(points) == 1:
        return [AVERAGE]
    ordered, top = sorted(points), 2 * (len(points) - 1)
    return [
        100 * (bisect_left(ordered, made) + bisect_right(ordered, made) - 1) / top
        for made in points
    ]


def match_percentages(tables: Sequence[Sequence[int]]) -> list[float]:
    """North-South's percentage at each table, from their points on each of the same deals."""
    deals = [deal_percentages(points) for points in zip(*tables, strict=True)]
    return [fmean(at_table) for at_table in zip(*deals, strict=True)]


def outcome_percentages(outcome: Outcome, compared: float = AVERAGE) -> tuple[float, float]:
    """What each side gets for a round. `compared` is the first side's share of a played match."""
    if outcome.kind is OutcomeKind.PLAYED:
        return compared, 100 - compared
    if outcome.kind is OutcomeKind.FORFEIT:
        return (AVERAGE_PLUS, 0) if outcome.score else (0, AVERAGE_PLUS)
    if outcome.kind in (OutcomeKind.BYE, OutcomeKind.SIT_OUT):
        return AVERAGE, 0
    return 0, 0


def averages(
    entries: Iterable[int], rounds: Iterable[int], percentages: Percentages
) -> dict[int, float]:
    """Each entry's mean over those of `rounds` that are scored. A round that it missed is 0."""
    scored = set(rounds) & {number for number, _ in percentages}
    return {
        entry: round(fmean([percentages.get((n, entry), 0) for n in scored] or [0]), 9)
        for entry in entries
    }

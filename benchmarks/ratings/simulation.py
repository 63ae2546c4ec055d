"""Made-up clubs of 65, whose players' true skills are known."""

from collections.abc import Iterator, Mapping, Sequence
from math import log10
from random import Random
from statistics import correlation

from ratings.algorithms.results import Result, Side, points_margin, score_margin

SKILL = 0.7  # the deviation of players' skills, in points a deal
LUCK = 4.1


def play(random: Random, edge: float) -> tuple[int, int, int, int]:
    """Both sides' victory points, the first side's points, and the number of deals."""
    ours = theirs = total = deals = 0
    while max(ours, theirs) < 5:
        points = min(61, max(4, round(random.gauss(32.5 + edge, LUCK))))
        ours += (points >= 33) + (points >= 41)
        theirs += (points <= 32) + (points <= 24)
        total, deals = total + points, deals + 1
    return ours, theirs, total, deals


def evening(
    random: Random, skills: Mapping[int, float], day: float, sheets: bool = True
) -> Iterator[Result]:
    """One match for everyone, with partners drawn by lot."""
    order = random.sample(sorted(skills), len(skills))
    for seat in range(0, len(order) - 3, 4):
        p, q, r, s = order[seat : seat + 4]
        a: Side = (min(p, q), max(p, q))
        b: Side = (min(r, s), max(r, s))
        won, lost, points, deals = play(random, skills[p] + skills[q] - skills[r] - skills[s])
        if won < lost:
            a, b, won, lost, points = b, a, lost, won, 65 * deals - points
        margin = points_margin(points, deals) if sheets else score_margin(won, lost)
        yield Result(day, a, b, margin, on_points=sheets)


def club(seed: int, sheets: bool = True) -> tuple[dict[int, float], list[Result]]:
    """40 players, each with one match a week for 30 weeks."""
    random = Random(seed)
    skills = {player: random.gauss(0, SKILL) for player in range(40)}
    return skills, [m for week in range(30) for m in evening(random, skills, 7 * week, sheets)]


def seasons(seed: int, turnover: int) -> Iterator[tuple[dict[int, float], list[Result]]]:
    """Ten years of a club in which nobody improves, and `turnover` members change each year."""
    random = Random(seed)
    skills = {player: random.gauss(0, SKILL) for player in range(40)}
    for year in range(10):
        days = [365 * year + 7 * week for week in range(30)]
        yield dict(skills), [m for day in days for m in evening(random, skills, day)]
        for place, leaver in enumerate(random.sample(sorted(skills), turnover)):
            del skills[leaver]
            skills[40 + turnover * year + place] = random.gauss(0, SKILL)


def rating_per_point(matches: int = 40_000) -> float:
    """What one point a deal is worth to a player, who is half of a side, on Elo's scale."""
    random = Random(0)
    wins = sum(score[0] > score[1] for score in (play(random, 1.0) for _ in range(matches)))
    return 2 * 400 * log10(wins / (matches - wins))


def rank_correlation(xs: Sequence[float], ys: Sequence[float]) -> float:
    def ranks(values: Sequence[float]) -> list[int]:
        return [sorted(values).index(value) for value in values]

    return correlation(ranks(xs), ranks(ys))

"""Elo differences, their intervals and the sequential tests, from wins or from points.

From wins: a sample is a duplicate pair (scoring 0, 1/2 or 1) or a single match (0 or 1). The
interval and the test both rest on the likelihood of the best distribution that has a given mean, so
they need no estimate of the variance and still hold when every sample scored the same.

From points: a deal that both legs of a pair played gives A a margin, its mean points over the two
legs less 32.5. The luck of the cards cancels, and a margin says more than a win. The deals of a
pair are added up into one sample, so nothing is assumed about how they depend on each other.

Points become Elo through the rules: a side's points in a deal are taken to be normal, with the
spread that was seen, which gives the chance of each result of a deal and so of the match.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist
from typing import Literal

from engine.scoring import DEAL_POINTS, DEFAULT_TARGET, DOUBLE_POINTS

Counts = Mapping[float, int]
"""How many samples had each score."""
Interval = tuple[float, float, float]
"""An Elo difference, then the two ends of its interval."""

CHI_SQUARED_95 = 3.8415
LEVEL = DEAL_POINTS / 2
# Typical figures, which count as one more pair. Without them, the first few pairs of two
# versions that seldom play differently would seem to have no variance at all.
TYPICAL_MARGIN_VARIANCE = 4.0
TYPICAL_SPREAD = 4.4


def expected_score(elo: float) -> float:
    return 1 / (1 + math.pow(10, -elo / 400))


def elo_of(score: float) -> float:
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def bisect(is_below: Callable[[float], bool], low: float, high: float) -> float:
    """The point between `low` and `high` at which `is_below` turns false."""
    for _ in range(32):
        middle = (low + high) / 2
        low, high = (middle, high) if is_below(middle) else (low, middle)
    return (low + high) / 2


def _misfit(counts: Counts, mean: float) -> float:
    """How much log-likelihood is lost by requiring this mean.

    It is the largest value of a concave function of a Lagrange multiplier, `tilt`. With three
    possible scores, its slope is zero at a root of a quadratic, or else it peaks at an end.
    """
    lost, split, won = (counts.get(score, 0) for score in (0, 0.5, 1))
    x, y, z = -mean, 0.5 - mean, 1 - mean
    a = (lost + split + won) * x * y * z
    b = lost * x * (y + z) + split * y * (x + z) + won * z * (x + y)
    c = lost * x + split * y + won * z
    # This way of writing the roots stays exact as `a` nears 0, which it does at a mean of 1/2.
    q = -(b + math.copysign(math.sqrt(max(0, b * b - 4 * a * c)), b)) / 2
    roots = [top / bottom for top, bottom in ((c, q), (q, a)) if bottom]
    low, high = -1 / z, -1 / x

    def gain(tilt: float) -> float:
        terms = [(n, 1 + tilt * gap) for n, gap in ((lost, x), (split, y), (won, z)) if n]
        return sum(n * math.log(ratio) if ratio > 0 else -math.inf for n, ratio in terms)

    return max(map(gain, [low, high, *(root for root in roots if low < root < high)]))


def elo_interval(counts: Counts, chi_squared: float = CHI_SQUARED_95) -> Interval:
    """The Elo difference, then the ends of its 95% interval. A clean sweep gives infinities."""
    mean = sum(score * n for score, n in counts.items()) / sum(counts.values())

    def fits(score: float) -> bool:
        return 2 * _misfit(counts, score) < chi_squared

    low = bisect(lambda score: not fits(score), 0, mean) if mean > 0 else 0
    high = bisect(fits, mean, 1) if mean < 1 else 1
    return elo_of(mean), elo_of(low), elo_of(high)


@dataclass(frozen=True)
class Sprt:
    """Tests "A is `elo` points better than B" against "A is no better".

    It says `better` of an equal A, and `not_better` of an A that is `elo` ahead, each with a chance
    of about `error`.
    """

    elo: float = 20
    error: float = 0.05

    @property
    def bound(self) -> float:
        # A little wider than Wald's log((1 - error) / error), which is only approximate.
        return -math.log(self.error)

    def log_likelihood_ratio(self, counts: Counts) -> float:
        return _misfit(counts, 0.5) - _misfit(counts, expected_score(self.elo))

    def verdict(self, counts: Counts) -> Literal["better", "not_better"] | None:
        """The test's verdict on the scores of the samples, or None while it is not settled."""
        return self.verdict_of(self.log_likelihood_ratio(counts))

    def verdict_of(self, ratio: float) -> Literal["better", "not_better"] | None:
        """The test's verdict on a log-likelihood ratio of "better" against "no better"."""
        if abs(ratio) < self.bound:
            return None
        return "better" if ratio > 0 else "not_better"


def elo_of_margin(margin: float, spread: float, target: int = DEFAULT_TARGET) -> float:
    """The Elo lead of a side whose points a deal are `LEVEL + margin`, give or take `spread`."""
    if margin > 0:
        return -elo_of_margin(-margin, spread, target)  # A small chance keeps its precision.
    below = NormalDist(LEVEL + margin, spread).cdf
    double_loss, loss, no_double = map(
        below, (DEAL_POINTS - DOUBLE_POINTS + 0.5, LEVEL, DOUBLE_POINTS - 0.5)
    )
    # chance[a][b]: of winning the match from a victory points to b.
    chance = [[float(ours >= target)] * (target + 2) for ours in range(target + 2)]
    for ours in reversed(range(target)):
        for theirs in reversed(range(target)):
            chance[ours][theirs] = (
                (1 - no_double) * chance[ours + 2][theirs]
                + (no_double - loss) * chance[ours + 1][theirs]
                + (loss - double_loss) * chance[ours][theirs + 1]
                + double_loss * chance[ours][theirs + 2]
            )
    win = max(chance[0][0], 1e-300)
    return 400 * math.log10(win / (1 - win))


@lru_cache(4096)
def margin_of_elo(elo: float, spread: float, target: int) -> float:
    return bisect(lambda margin: elo_of_margin(margin, spread, target) < elo, -LEVEL, LEVEL)


class Margins:
    """Running sums over duplicate pairs."""

    def __init__(self, target: int = DEFAULT_TARGET) -> None:
        self.target = target
        self.pairs = self.deals = 0
        self._total = 0.0
        # Over pairs, the sums of total², of total × deals and of deals².
        self._totals_squared = self._products = self._deals_squared = 0.0
        # Over the deals of both legs, the sum of (points - LEVEL)².
        self._points_squared = 0.0

    def add(self, first_leg: Sequence[int], second_leg: Sequence[int]) -> None:
        """Count a pair, given A's points in each deal of each leg. Only shared deals count."""
        shared = list(zip(first_leg, second_leg, strict=False))
        total = sum((first + second) / 2 - LEVEL for first, second in shared)
        self.pairs += 1
        self.deals += len(shared)
        self._total += total
        self._totals_squared += total**2
        self._products += total * len(shared)
        self._deals_squared += len(shared) ** 2
        self._points_squared += sum((points - LEVEL) ** 2 for deal in shared for points in deal)

    @property
    def mean(self) -> float:
        """A's points a deal, less `LEVEL`."""
        return self._total / self.deals

    @property
    def variance(self) -> float:
        """The square of the standard error of `mean`."""
        mean = self.mean
        misfit = self._totals_squared - 2 * mean * self._products + mean**2 * self._deals_squared
        return (misfit + TYPICAL_MARGIN_VARIANCE * self.deals / self.pairs) / self.deals**2

    @property
    def spread(self) -> float:
        """The standard deviation of A's points in one deal of one leg."""
        seen, typical = 2 * self.deals, 2 * self.deals / self.pairs
        squares = self._points_squared - seen * self.mean**2 + typical * TYPICAL_SPREAD**2
        return math.sqrt(squares / (seen + typical))

    def elo_interval(self) -> Interval:
        """The Elo difference, then the ends of its 95% interval."""
        # An error in the spread stretches the scale, which matters between unequal sides.
        error = math.sqrt(self.variance + self.mean**2 / (2 * self.deals))
        students_t = 1.96 + 2.37 / self.pairs + 2.82 / self.pairs**2
        elo, low, high = (
            elo_of_margin(self.mean + sign * students_t * error, self.spread, self.target)
            for sign in (0, -1, 1)
        )
        return elo, low, high

    def log_likelihood_ratio(self, elo: float) -> float:
        """Weigh "A is `elo` ahead" against "A is no better", taking the mean as normal."""
        gain = margin_of_elo(elo, round(self.spread, 2), self.target)
        return gain * (self.mean - gain / 2) / self.variance

"""The Elo difference and the sequential test, from the points of duplicate deals.

A deal that both legs of a pair played gives A a margin: its mean points over the two legs, less
32.5. The luck of the cards cancels, and a margin says more than a win. The deals of a pair are
added up into one sample, so nothing is assumed about how they depend on each other.

Points become Elo through the rules: a side's points in a deal are taken to be normal, with the
spread that was seen, which gives the chance of each result of a deal and so of the match.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from statistics import NormalDist

from engine.arena.statistics import bisect
from engine.scoring import DEAL_POINTS, DEFAULT_TARGET, DOUBLE_POINTS

LEVEL = DEAL_POINTS / 2
# Typical figures, which count as one more pair. Without them, the first few pairs of two
# versions that seldom play differently would seem to have no variance at all.
TYPICAL_MARGIN_VARIANCE = 4.0
TYPICAL_SPREAD = 4.4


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

    def elo_interval(self) -> tuple[float, float, float]:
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

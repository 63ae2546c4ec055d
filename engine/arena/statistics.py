"""Elo difference, its interval and the sequential test, from the wins of independent samples.

A sample is a duplicate pair (scoring 0, 1/2 or 1) or a single match (0 or 1). The interval and the
test both rest on the likelihood of the best distribution that has a given mean, so they need no
estimate of the variance and still hold when every sample scored the same.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

Counts = Mapping[float, int]
"""How many samples had each score."""

CHI_SQUARED_95 = 3.8415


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


def elo_interval(counts: Counts, chi_squared: float = CHI_SQUARED_95) -> tuple[float, float, float]:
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

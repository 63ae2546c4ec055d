"""A strength or a difference of strengths, with its error."""

from math import log, pi, sqrt, tanh
from statistics import NormalDist
from typing import NamedTuple

from ratings.algorithms.results import USUAL_TARGET

ELO = log(10) / 400  # log odds per rating point
DEVIATIONS_FOR_95 = 1.96


class Estimate(NamedTuple):
    """A mean and its deviation, both in Elo."""

    mean: float
    deviation: float

    @property
    def interval(self) -> tuple[float, float]:
        """Where the true value lies, 95 times in 100."""
        reach = DEVIATIONS_FOR_95 * self.deviation
        return self.mean - reach, self.mean + reach

    @property
    def chance_positive(self) -> float:
        """For a difference, the chance that the first side really is the stronger."""
        return NormalDist().cdf(self.mean / max(self.deviation, 1e-9))

    @property
    def is_clear(self) -> bool:
        """For a difference, whether its interval leaves out zero."""
        return abs(self.mean) > DEVIATIONS_FOR_95 * self.deviation


def chance_of_winning(gap: Estimate, target: float = USUAL_TARGET) -> float:
    """The chance of winning one match with this lead. Doubt draws it towards one half."""
    odds_per_elo = ELO * sqrt(target / USUAL_TARGET)
    odds = odds_per_elo * gap.mean / sqrt(1 + pi * (odds_per_elo * gap.deviation) ** 2 / 8)
    return 0.5 + 0.5 * tanh(odds / 2)

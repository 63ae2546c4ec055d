"""What is believed about a player, a partnership or a difference of strengths, with its error."""

from dataclasses import dataclass
from math import log, pi, sqrt, tanh
from statistics import NormalDist
from typing import NamedTuple

from ratings.algorithms.results import USUAL_TARGET

CENTRE = 1500.0
YEAR = 365.25
NEVER = -1e9  # a day before any match
PROVISIONAL_DEVIATION = 170.0
PROVISIONAL_MATCHES = 4

# Variances: of a person or a bot who has not played, of what a new partnership adds, and of one
# day's change in a person's strength. A bot's never changes.
NEWCOMER = 240.0**2
NEW_BOT = 350.0**2
PARTNERSHIP = 35.0**2
DRIFT = 75.0**2 / YEAR

ELO = log(10) / 400  # log odds per rating point
DEVIATIONS_FOR_95 = 1.96


@dataclass(slots=True)
class Strength:
    mean: float
    variance: float
    """The variance as it stood on `day`."""
    day: float = NEVER
    matches: int = 0
    newness: float = 0.0
    """The share of `handicap` that is still to be paid back: from 1 towards 0, match by match."""
    handicap: float = 0.0
    """How far below the centre the player started."""


@dataclass(slots=True)
class Bond:
    """What a partnership adds to the mean of its players."""

    mean: float
    variance: float
    matches: int = 0


def widen(variance: float, days: float) -> float:
    """A person's variance after an absence, which never exceeds a newcomer's."""
    if days <= 0:
        return variance
    variance += DRIFT * days
    return variance if variance < NEWCOMER else NEWCOMER


def team_rating(first: Strength, second: Strength, bond: Bond) -> tuple[float, float]:
    """A partnership's rating and deviation. `first is second` for a player in both seats."""
    if first is second:
        return first.mean, sqrt(first.variance)
    variance = (first.variance + second.variance) / 4 + bond.variance
    return (first.mean + second.mean) / 2 + bond.mean, sqrt(variance)


def is_provisional(deviation: float, matches: int) -> bool:
    """Whether a rating is still too uncertain to be ranked among the others."""
    return deviation > PROVISIONAL_DEVIATION or (matches < PROVISIONAL_MATCHES and deviation > 0)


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

"""What is believed about one player, or about what one partnership adds to its players."""

from dataclasses import dataclass
from math import sqrt

CENTRE = 1500.0
YEAR = 365.25
NEVER = -1e9  # a day before any match
PROVISIONAL_DEVIATION = 170.0
PROVISIONAL_MATCHES = 4


@dataclass(frozen=True, slots=True)
class Kind:
    """What differs between a pool of people and a pool of bots. The figures are variances."""

    newcomer: float
    partnership: float
    drift: float
    """The variance of one day's change in a player's strength."""
    improves: bool
    """Whether newcomers may get better by playing."""

    def widen(self, variance: float, days: float) -> float:
        """A player's variance after an absence, which never exceeds a newcomer's."""
        if days <= 0:
            return variance
        variance += self.drift * days
        return variance if variance < self.newcomer else self.newcomer


PEOPLE = Kind(newcomer=240.0**2, partnership=35.0**2, drift=75.0**2 / YEAR, improves=True)
BOTS = Kind(newcomer=350.0**2, partnership=35.0**2, drift=0.0, improves=False)


@dataclass(slots=True)
class Strength:
    mean: float
    variance: float
    """The variance as it stood on `day`. With a variance of zero the mean never moves."""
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


def team_rating(first: Strength, second: Strength, bond: Bond) -> tuple[float, float]:
    """A partnership's rating and deviation. `first is second` for a bot that partners itself."""
    if first is second:
        return first.mean, sqrt(first.variance)
    variance = (first.variance + second.variance) / 4 + bond.variance
    return (first.mean + second.mean) / 2 + bond.mean, sqrt(variance)


def is_provisional(deviation: float, matches: int) -> bool:
    """Whether a rating is still too uncertain to be ranked among the others."""
    return deviation > PROVISIONAL_DEVIATION or (matches < PROVISIONAL_MATCHES and deviation > 0)

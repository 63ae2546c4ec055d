"""What is believed about one player, or about what one partnership adds to its players."""

from dataclasses import dataclass
from math import sqrt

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

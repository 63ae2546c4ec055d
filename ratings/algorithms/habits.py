"""What the filter learns about a whole pool: how often favourites win, and how newcomers do."""

from dataclasses import dataclass, field, fields
from math import sqrt
from operator import attrgetter
from typing import Any, Self

from ratings.algorithms.margins import Margins

# Each match adds this much variance to the two estimates, so that they can follow a change.
SLOPE_DRIFT = 1e-6
HANDICAP_DRIFT = 2.0

_numbers = attrgetter(*(each.name for each in fields(Margins)))


@dataclass(slots=True)
class Habits:
    slope: float = 1.0
    """How far rating differences are borne out: 1 when 400 points do mean 10 to 1."""
    slope_variance: float = 0.12**2
    handicap: float = 0.0
    """How much weaker newcomers have proved to be than they later become."""
    handicap_variance: float = 150.0**2
    points: Margins = field(default_factory=lambda: Margins(0.95, 0.75, 0.36))
    scores: Margins = field(default_factory=lambda: Margins(0.8, 1.0, 0.36))

    def learn(
        self, odds: float, chance: float, newness: float, pull: float, precision: float
    ) -> None:
        """Update the slope and the handicap from one match, by one Newton step each.

        The ratings alone gave the winners these log `odds`, and `chance` was stated. They were
        newer than the losers by `newness`, from -1 to 1. `pull` and `precision` are the first and
        second derivatives of the match's log likelihood in the gap between the sides.
        """
        step, variance = odds * (1.0 - chance), self.slope_variance + SLOPE_DRIFT
        self.slope_variance = variance = variance / (1.0 + variance * step * odds * chance)
        slope = self.slope + variance * step
        if 0.05 < slope < 2.0:
            self.slope = slope

        weight = newness * newness
        if weight > 1e-3:
            variance = self.handicap_variance + HANDICAP_DRIFT * weight
            self.handicap_variance = variance = variance / (1.0 + variance * weight * precision)
            self.handicap -= variance * newness * pull

    def proven_handicap(self) -> float:
        """How far below 1500 a newcomer starts.

        It is the estimate less its deviation, so that a run of luck in a small club costs nothing.
        """
        return max(0.0, self.handicap - sqrt(self.handicap_variance))

    def dump(self) -> list[Any]:
        """The whole state as plain numbers, which JSON can hold and `load` reads."""
        own = [self.slope, self.slope_variance, self.handicap, self.handicap_variance]
        return [own, _numbers(self.points), _numbers(self.scores)]

    @classmethod
    def load(cls, numbers: list[Any]) -> Self:
        own, points, scores = numbers
        habits = cls(*own)
        habits.points, habits.scores = Margins(*points), Margins(*scores)
        return habits

"""What a joint fit can be asked."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

import numpy as np

from ratings.algorithms.joint.terms import Floats, Terms
from ratings.algorithms.results import USUAL_TARGET, Side
from ratings.algorithms.strength import PARTNERSHIP, Estimate, chance_of_winning

DRAWS = 4000


@dataclass(frozen=True, eq=False)
class JointFit:
    """The strengths that a fit gives, with their errors.

    Asking about a player that the fit was not told of raises `KeyError`.
    """

    terms: Terms
    means: Floats
    covariance: Floats
    adrift: frozenset[int]
    """The players whom no chain of matches links to the anchor, or else to the largest group."""

    def strength(self, side: Side) -> Estimate:
        (mean,), ((variance,),) = self.strengths([side])
        return Estimate(float(mean), sqrt(max(variance, 0.0)))

    def difference(self, side: Side, other: Side) -> Estimate:
        """How much stronger `side` is. The error that the two share cancels."""
        means, covariance = self.strengths([side, other])
        variance = covariance[0, 0] + covariance[1, 1] - 2 * covariance[0, 1]
        return Estimate(float(means[0] - means[1]), sqrt(max(variance, 0.0)))

    def chance(self, side: Side, other: Side, target: int = USUAL_TARGET) -> float:
        """The chance that `side` wins one match against `other`."""
        return chance_of_winning(self.difference(side, other), target)

    def chances_of_first(self, sides: Sequence[Side]) -> list[float]:
        """For each of these sides, the chance that it is the strongest of them."""
        if not sides:
            return []
        means, covariance = self.strengths(sides)
        root = np.linalg.cholesky(covariance + 1e-3 * np.eye(len(sides)))
        # A fixed seed, so that the same results always give the same figures.
        draws = np.random.default_rng(0).standard_normal((DRAWS, len(sides)))
        firsts = (means + draws @ root.T).argmax(axis=1)
        return [float(count) / DRAWS for count in np.bincount(firsts, minlength=len(sides))]

    def strengths(self, sides: Sequence[Side]) -> tuple[Floats, Floats]:
        """The strengths of these sides, and the covariance of their errors."""
        sums = self.terms.sums(sides)
        covariance = sums.covariance(self.covariance)
        for row, side in enumerate(sides):
            if side[0] != side[1] and side not in self.terms.partnerships:
                covariance[row] += PARTNERSHIP * np.array([side == each for each in sides])
        return sums.of(self.means), covariance

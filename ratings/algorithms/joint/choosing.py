"""Chooses the duplicates that would remove the most uncertainty."""

import numpy as np
from numpy.typing import NDArray

from ratings.algorithms.joint.terms import Floats
from ratings.algorithms.results import DUPLICATE_LUCK, precision_of

DEALS_IN_A_DUPLICATE = 14
# Sides this far apart teach half as much: their matches are short, and margins add up less well.
FAR_APART = 600.0


class Chooser:
    """Picks pairs of sides, one at a time, by their places in `means`.

    `concern` says which errors matter: the aim is to make the expected `error @ concern @ error`
    small. The identity matrix asks for every strength, and `concern_for_order` for the order.
    """

    def __init__(
        self, means: Floats, covariance: Floats, concern: Floats, duplicates: int = 1
    ) -> None:
        """Each pair will play that many `duplicates`."""
        luck = 1 / precision_of(duplicates * DEALS_IN_A_DUPLICATE, DUPLICATE_LUCK)
        self._luck = luck * (1 + ((means[:, None] - means) / FAR_APART) ** 2)
        self._covariance, self._concern = covariance.copy(), concern
        self._stakes = covariance @ concern @ covariance

    def best(self, allowed: NDArray[np.bool]) -> tuple[int, int] | None:
        """The pair that would teach the most, of those whose cell in `allowed` is true."""
        if not allowed.any():
            return None
        gains = _of_differences(self._stakes) / (_of_differences(self._covariance) + self._luck)
        one, other = divmod(int(np.where(allowed, gains, -np.inf).argmax()), len(allowed))
        return one, other

    def expect(self, one: int, other: int) -> None:
        """Count on this pair's result. How much it narrows the errors does not depend on it."""
        shift = self._covariance[one] - self._covariance[other]
        shift = shift / np.sqrt(shift[one] - shift[other] + self._luck[one, other])
        weighted = self._concern @ shift
        cross = np.outer(shift, self._covariance @ weighted - shift * (shift @ weighted) / 2)
        self._stakes -= cross + cross.T
        self._covariance -= np.outer(shift, shift)


def concern_for_order(means: Floats, covariance: Floats) -> Floats:
    """Weighs the error in each difference by how much a wrong order of the two would cost."""
    deviations = np.sqrt(np.maximum(_of_differences(covariance), 1.0))
    gaps = (means[:, None] - means) / deviations
    # The tails are wider than a normal curve's, so that an unlucky start is looked at again.
    weights = (1 + gaps**2 / 4) ** -2.5 / deviations
    concern: Floats = np.diag(weights.sum(axis=1)) - weights
    return concern


def _of_differences(matrix: Floats) -> Floats:
    """From a covariance matrix, the variance of the difference of each pair."""
    own = np.diag(matrix)
    differences: Floats = own[:, None] + own - 2 * matrix
    return differences

"""Pairs a round of a contest's final where the order is least sure."""

from collections.abc import Sequence

import numpy as np

from ratings.algorithms.joint import JointFit
from ratings.algorithms.joint.choosing import Chooser, concern_for_order


def pair_least_sure(
    entries: Sequence[int], fit: JointFit, tables: int, duplicates: int = 1
) -> list[tuple[int, int]]:
    """The `tables` pairs of entries that would teach the most about their order, each entry once.

    `fit` has each entry as a player. Each pair will play that many `duplicates`.
    """
    means, covariance = fit.strengths([(entry, entry) for entry in entries])
    chooser = Chooser(means, covariance, concern_for_order(means, covariance), duplicates)
    allowed = ~np.eye(len(entries), dtype=bool)
    pairs: list[tuple[int, int]] = []
    while len(pairs) < tables and (pair := chooser.best(allowed)):
        chooser.expect(*pair)
        allowed[pair, :] = allowed[:, pair] = False
        pairs.append((entries[pair[0]], entries[pair[1]]))
    return pairs

"""Sets the zero of the scale. Matches show only differences, and only within a group."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ratings.algorithms.joint.terms import Floats, Terms
from ratings.algorithms.strength import CENTRE, NEW_BOT


def groups_of(terms: Terms, tables: Iterable[tuple[int, ...]]) -> NDArray[np.intp]:
    """Each player's group, numbered from 0. A chain of matches links any two of one group."""
    leaders = {player: player for player in terms.players}

    def leader_of(player: int) -> int:
        while leaders[player] != player:
            leaders[player] = leaders[leaders[player]]
            player = leaders[player]
        return player

    for table in tables:
        found = {leader_of(player) for player in set(table)}
        if len(found) > 1:
            leaders.update(dict.fromkeys(found, min(found)))
    named = np.array([leader_of(player) for player in terms.players], np.int64)
    return np.unique(named, return_inverse=True)[1]


def set_levels(
    means: Floats, covariance: Floats, groups: NDArray[np.intp], anchor: int | None, known: Floats
) -> NDArray[np.bool]:
    """Move each group so that its reference is 1500, in place. Returns who is on the main scale.

    The reference is the anchor, in its group. In another it is the mean of the players, weighted
    by how much is `known` of each, so that a bot that only forfeits does not blur the rest. The
    main scale is that of the anchor's group, or else of the largest. Any other group could lie
    anywhere on it, so its players share a newcomer's whole variance.
    """
    count = len(groups)
    if not count:
        return np.zeros(0, bool)
    weights = known[:count] + 1e-12
    weights /= np.bincount(groups, weights)[groups]
    main = np.bincount(groups).argmax() if anchor is None else groups[anchor]
    placed: NDArray[np.bool] = groups == main
    if anchor is not None:
        weights[placed], weights[anchor] = 0.0, 1.0
    references = np.zeros((groups.max() + 1, len(means)))
    references[groups, np.arange(count)] = weights

    means[:count] += CENTRE - (references @ means)[groups]
    covariance[:count] -= (references @ covariance)[groups]
    covariance[:, :count] -= (covariance @ references.T)[:, groups]
    covariance[:count, :count] += NEW_BOT * ((groups[:, None] == groups) & ~placed)
    if anchor is not None:
        means[anchor] = CENTRE  # exactly, whatever the rounding
    return placed

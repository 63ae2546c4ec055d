"""The errors of the ladder's ratings, and how they hang together, for choosing its next matches."""

from collections.abc import Sequence
from functools import lru_cache

from ratings.algorithms.joint import JointFit, fit_jointly
from ratings.rankings.ranking import pool_of
from ratings.recompute.matches import all_played, anchor_player
from tournaments.ladder.rungs import Rung


def uncertainty_of(rungs: Sequence[Rung]) -> JointFit:
    """Fit the ladder's bots on margins alone, to get the covariances of their ratings.

    There are too many of those to store.
    """
    return _fit(tuple(rung.player for rung in rungs), pool_of(None).edition)


@lru_cache(maxsize=1)
def _fit(players: tuple[int, ...], _edition: str) -> JointFit:
    """The joint fit of the bots' pool.

    `_edition` changes whenever the pool is rated, and so expires the cached answer.
    """
    _ids, matches, _sides = all_played()
    return fit_jointly(matches, anchor_player(), players, margins_only=True)

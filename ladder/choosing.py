"""Who plays whom next on the ladder: the pairs that would remove the most uncertainty."""

from collections.abc import Collection, Sequence
from functools import lru_cache

import numpy as np

from ladder.queries import Rung, is_at_rest
from ratings.algorithms.joint import JointFit, fit_jointly
from ratings.algorithms.joint.choosing import Chooser
from ratings.rankings.ranking import pool_of
from ratings.recompute.matches import all_played, anchor_player

# So that one author's many slow bots leave room on the ladder for everyone else's.
MOST_PLAYING_FOR_AN_AUTHOR = 4


def choose_pairings(
    rungs: Sequence[Rung], fit: JointFit, playing: Collection[tuple[int, int]], most: int
) -> list[tuple[Rung, Rung]]:
    """Up to `most` pairs, each with its unsettled bot first, besides those that are `playing`.

    An error that many bots share counts once for each of them, so the best match is sometimes
    against a far opponent or the anchor. Two bots of one author never meet, and an upload has one
    pairing at a time, so that a slow one cannot take up every worker.
    """
    if is_at_rest(rungs):
        return []
    unsettled = np.array([not rung.is_settled for rung in rungs])
    authors = np.array([rung.author or -place for place, rung in enumerate(rungs, 1)])
    # The house bots get matches of their own only once no upload needs the budget.
    uploads = unsettled & (authors > 0)
    allowed = (uploads if uploads.any() else unsettled)[:, None] & (authors[:, None] != authors)
    covariance = fit.strengths([(rung.player, rung.player) for rung in rungs])[1]
    ratings = np.array([rung.rating for rung in rungs], float)
    chooser = Chooser(ratings, covariance, np.diag(unsettled.astype(float)))
    busy = np.zeros(len(rungs), bool)

    def occupy(*places: int) -> None:
        if len(set(places)) == 2:
            chooser.expect(*places)
        for place in places:
            allowed[place] = False  # A house bot can still be an opponent.
            if rungs[place].author is not None:
                busy[place] = True
                own = authors == authors[place]
                is_full = np.count_nonzero(busy & own) >= MOST_PLAYING_FOR_AN_AUTHOR
                barred = own if is_full else place
                allowed[barred] = allowed[:, barred] = False

    place_of = {rung.player: place for place, rung in enumerate(rungs)}
    for players in playing:
        occupy(*(place_of[player] for player in players if player in place_of))
    pairings: list[tuple[Rung, Rung]] = []
    while len(pairings) < most and (pair := chooser.best(allowed)):
        occupy(*pair)
        pairings.append((rungs[pair[0]], rungs[pair[1]]))
    return pairings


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

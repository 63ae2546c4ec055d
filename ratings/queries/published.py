"""This process's copy of each pool's published ratings, which reads only what has changed."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ratings.models import Pool, Rating

# One record for each player or team, in order of id. A player is both `a` and `b`.
Figures = NDArray[np.void]
_NUMBERS = {"mean": "f8", "variance": "f8", "day": "f8", "matches": "i4", "wins": "i4"}
_RECORD = np.dtype([("id", "i8"), ("a", "i8"), ("b", "i8"), *_NUMBERS.items()])
_NOBODY: Figures = np.empty(0, _RECORD)


@dataclass(frozen=True, eq=False)
class Published:
    edition: str
    publications: int
    players: Figures
    teams: Figures


# Not Django's cache, which would unpickle a whole pool for each page of fifty.
_copies: dict[int, Published] = {}


def published(pool: Pool) -> Published:
    """The published ratings, at least as recent as `pool`.

    It returns the same object until something new is published, so callers can cache by it.
    """
    copy = _copies.get(pool.pk)
    if copy is None or copy.edition != pool.edition:
        copy = Published(pool.edition, -1, _NOBODY, _NOBODY)
    if pool.pk and copy.publications < pool.publications:
        copy = _copies[pool.pk] = _caught_up(copy, pool)
    return copy


def _caught_up(copy: Published, pool: Pool) -> Published:
    players, teams = [], []
    news = Rating.objects.filter(pool=pool, publication__gt=copy.publications, matches__gt=0)
    for row in news.values_list("player", "team", "team__a", "team__b", *_NUMBERS):
        if player := row[0]:
            players.append((player, player, player, *row[4:]))
        elif row[2]:
            teams.append(row[1:])
    return Published(
        pool.edition,
        pool.publications,
        _merged(copy.players, np.array(players, _RECORD)),
        _merged(copy.teams, np.array(teams, _RECORD)),
    )


def _merged(old: Figures, new: Figures) -> Figures:
    new = new[new["id"].argsort()]
    places, known = find(old, new["id"])
    # As plain bytes, records are copied several times faster than field by field.
    raw = np.dtype((np.void, _RECORD.itemsize))
    whole = old.view(raw).copy()
    whole[places[known]] = new.view(raw)[known]
    return np.insert(whole, places[~known], new.view(raw)[~known]).view(_RECORD)


def find(figures: Figures, ids: NDArray[np.int64]) -> tuple[NDArray[np.intp], NDArray[np.bool]]:
    """For each id, where its record is or would go, and whether it is there."""
    places = figures["id"].searchsorted(ids)
    if not len(figures):
        return places, np.zeros(len(ids), bool)
    return places, figures["id"].take(places, mode="clip") == ids

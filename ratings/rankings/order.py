"""A whole pool in order of rank, from this process's copy of its published ratings.

The order is worked out when it is read. A team's rating changes whenever one of its players plays,
and a deviation grows with each day of absence, so a stored order would always be out of date.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, Self, overload

import numpy as np
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from numpy.typing import NDArray

from games.models import BotVersion
from ratings.algorithms.strength import DRIFT, NEWCOMER, PROVISIONAL_DEVIATION, PROVISIONAL_MATCHES
from ratings.models import Pool, Rating
from ratings.recompute.matches import day_of

# One record for each player or team, in order of id. A player is both `a` and `b`.
Figures = NDArray[np.void]
_NUMBERS = {"mean": "f8", "variance": "f8", "day": "f8", "matches": "i4", "wins": "i4"}
_RECORD = np.dtype([("id", "i8"), ("a", "i8"), ("b", "i8"), *_NUMBERS.items()])
_NOBODY: Figures = np.empty(0, _RECORD)

INACTIVE_DAYS = 365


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


class Line(NamedTuple):
    rank: int
    id: int
    """The player's or the team's."""
    players: tuple[int, ...]
    rating: float
    deviation: float
    matches: int
    wins: int
    day: float
    provisional: bool
    inactive: bool


@dataclass(frozen=True, eq=False)
class Order(Sequence[Line]):
    """A pool's ranking, best first. It is held in arrays, and a `Line` is made only when read."""

    teams: bool
    figures: Figures
    rating: NDArray[np.float64]
    deviation: NDArray[np.float64]
    provisional: NDArray[np.bool]
    inactive: NDArray[np.bool]
    ranks: NDArray[np.intp]
    """Each record's rank, or 0 if it is not listed."""
    listed: NDArray[np.intp]
    """The places in the arrays above of those who are listed, in order of rank."""

    def __len__(self) -> int:
        return len(self.listed)

    @overload
    def __getitem__(self, part: int) -> Line: ...
    @overload
    def __getitem__(self, part: slice) -> list[Line]: ...
    def __getitem__(self, part: int | slice) -> Line | list[Line]:
        if isinstance(part, slice):
            return [self._line(place) for place in self.listed[part]]
        return self._line(self.listed[part])

    def get(self, pk: int) -> Line | None:
        (place,), (known,) = find(self.figures, np.array([pk]))
        return self._line(place) if known and self.ranks[place] else None

    def with_any_of(self, players: Collection[int]) -> Self:
        return replace(self, listed=self.listed[_has(self.figures, players)[self.listed]])

    def _line(self, place: int) -> Line:
        pk, a, b, _, _, day, matches, wins = self.figures[place].item()
        figures = float(self.rating[place]), float(self.deviation[place]), matches, wins, day
        marks = bool(self.provisional[place]), bool(self.inactive[place])
        return Line(int(self.ranks[place]), pk, (a, b) if self.teams else (a,), *figures, *marks)


def in_order(pool: Pool, teams: bool) -> Order:
    """Rank a pool: the established first, then the provisional, then the inactive."""
    retired = None if pool.club_id else _retired_bots()
    return _order(published(pool), teams, retired, int(24 * day_of(timezone.now())))


@lru_cache(maxsize=8)
def _order(pool: Published, teams: bool, retired: frozenset[int] | None, _hour: int) -> Order:
    """Apply the formulas of `algorithms.strength` to a whole pool. `retired` is None for people.

    `_hour` is there to expire the cached order, as deviations grow with time.
    """
    today = day_of(timezone.now())
    players, figures = pool.players, pool.teams if teams else pool.players
    means, variances = players["mean"], players["variance"]
    if retired is None:
        absence = np.maximum(today - players["day"], 0)
        variances = np.minimum(variances + DRIFT * absence, NEWCOMER)
    (a, has_a), (b, has_b) = find(players, figures["a"]), find(players, figures["b"])
    rating, variance = means.take(a, mode="clip"), variances.take(a, mode="clip")
    if teams:
        paired = (rating + means.take(b, mode="clip")) / 2 + figures["mean"]
        doubt = figures["variance"]
        if retired is None:
            doubt = (variance + variances.take(b, mode="clip")) / 4 + doubt
        rating, variance = np.where(a == b, rating, paired), np.where(a == b, variance, doubt)
    deviation = np.sqrt(variance)
    few = figures["matches"] < PROVISIONAL_MATCHES
    provisional = (deviation > PROVISIONAL_DEVIATION) | (few & (deviation > 0))
    inactive = today - figures["day"] > INACTIVE_DAYS if retired is None else _has(figures, retired)
    listed = np.lexsort((-rating, provisional, inactive))
    listed = listed[(has_a & has_b)[listed]]
    ranks = np.zeros(len(figures), np.intp)
    ranks[listed] = np.arange(1, len(listed) + 1)
    return Order(teams, figures, rating, deviation, provisional, inactive, ranks, listed)


def _has(figures: Figures, players: Collection[int]) -> NDArray[np.bool]:
    wanted = np.fromiter(players, np.int64)
    return np.isin(figures["a"], wanted) | np.isin(figures["b"], wanted)


def _retired_bots() -> frozenset[int]:
    """The versions that no longer play: set aside, or followed by one that has a rating."""
    rated = Rating.objects.filter(player=OuterRef("player"), matches__gt=0)
    later = BotVersion.objects.filter(
        Exists(rated), bot=OuterRef("bot"), number__gt=OuterRef("number"), benched=False
    )
    gone = Q(bot__retired=True) | Q(bot__disabled=True) | Q(benched=True) | Q(Exists(later))
    return frozenset(BotVersion.objects.filter(gone).values_list("player", flat=True))

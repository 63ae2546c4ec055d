"""The unknowns of a fit, how each side's strength is a sum of them, and the zero of the scale."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ratings.algorithms.results import Side
from ratings.algorithms.strength import CENTRE, NEW_BOT

Floats = NDArray[np.float64]

# A fit's time grows with the cube of its unknowns, so rare partnerships get no term of their own.
MOST_PARTNERSHIPS = 500


@dataclass(frozen=True)
class Sums:
    """A sparse matrix. Each row is a weighted sum of a few of `size` unknowns."""

    places: NDArray[np.intp]
    shares: Floats
    size: int

    def of(self, values: Floats) -> Floats:
        """The value of each row, given a value for each unknown."""
        sums: Floats = (values[self.places] * self.shares).sum(axis=1)
        return sums

    def gather(self, pulls: Floats) -> Floats:
        """The total pull on each unknown, given a pull on each row."""
        shared = self.shares * pulls[:, None]
        return np.bincount(self.places.ravel(), shared.ravel(), self.size).astype(float)

    def information(self, precisions: Floats) -> Floats:
        """What measuring each row with these precisions tells about the unknowns, as a matrix."""
        cells = self.places[:, :, None] * self.size + self.places[:, None, :]
        amounts = self.shares[:, :, None] * (self.shares * precisions[:, None])[:, None, :]
        totals = np.bincount(cells.ravel(), amounts.ravel(), self.size**2)
        return totals.astype(float, copy=False).reshape(self.size, self.size)

    def covariance(self, of_unknowns: Floats) -> Floats:
        """The covariance between the rows, given that between the unknowns."""
        columns = list(zip(self.places.T, self.shares.T, strict=True))
        total = np.zeros((len(self.places), len(self.places)))
        for places, shares in columns:
            for others, their_shares in columns:
                total += of_unknowns[np.ix_(places, others)] * np.outer(shares, their_shares)
        return total

    def minus(self, other: "Sums") -> "Sums":
        places = np.hstack([self.places, other.places])
        return Sums(places, np.hstack([self.shares, -other.shares]), self.size)

    def with_new_unknown(self, shares: Floats) -> "Sums":
        """These sums with one more unknown, which comes last and has these shares in the rows."""
        places = np.column_stack([self.places, np.full(len(shares), self.size)])
        return Sums(places, np.column_stack([self.shares, shares]), self.size + 1)


class Terms:
    """Numbers the unknowns: the players, then what each partnership adds to its players' mean."""

    def __init__(self, sides: Iterable[Side], players: Iterable[int]) -> None:
        """`sides` holds each side once for every time that it played."""
        outings = Counter(sides)
        everyone = sorted({*players, *(player for side in outings for player in side)})
        mixed = sorted((s for s in outings if s[0] != s[1]), key=lambda s: (-outings[s], s))
        self.players = {player: place for place, player in enumerate(everyone)}
        self.partnerships = {
            side: place for place, side in enumerate(mixed[:MOST_PARTNERSHIPS], len(everyone))
        }
        self.size = len(self.players) + len(self.partnerships)

    def sums(self, sides: Sequence[Side]) -> Sums:
        """A row for the strength of each of these sides."""
        distinct = {side: row for row, side in enumerate(dict.fromkeys(sides))}
        # Where every bot partners itself, as on a ladder, one column is enough.
        width = 1 if all(a == b for a, b in distinct) else 3
        places, shares = np.zeros((len(distinct), width), np.intp), np.zeros((len(distinct), width))
        for (a, b), row in distinct.items():
            if a == b:
                places[row, 0], shares[row, 0] = self.players[a], 1.0
            else:
                places[row] = self.players[a], self.players[b], self.partnerships.get((a, b), 0)
                shares[row] = 0.5, 0.5, (a, b) in self.partnerships
        rows = np.array([distinct[side] for side in sides], np.intp)
        return Sums(places[rows], shares[rows], self.size)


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

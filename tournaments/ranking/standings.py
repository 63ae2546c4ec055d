"""The order of a tournament's entries."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from tournaments.ranking.scoring import DRAW, MATCHES, WIN, Line, Outcome, OutcomeKind, Scoring
from tournaments.ranking.tiebreaks import (
    DIFFERENCES,
    EVERY_TIEBREAK,
    HEAD_TO_HEAD,
    MISSED,
    Sums,
    Term,
    meetings,
    split,
)


class Row(NamedTuple):
    """An entry's row in the standings.

    `played` and `won` count matches, forfeits included, and never byes.

    `placed_by` is the last tie-break that parted the entry from others on its score. Each tie-break
    is the sum of its counted `terms`, except head-to-head: its terms are the matches among the
    level entries, and its value is how many of them it puts below this one.
    """

    rank: int
    entry: int
    played: int
    won: int
    score: float
    tiebreaks: Mapping[str, float]
    terms: Mapping[str, Sequence[Term]]
    placed_by: str | None
    lines: tuple[Line, ...]
    # The points of its rounds, with the organiser's bonuses and penalties.
    points: int = 0
    # The figure that ranks it before any tie-break: its score, its points or its percentage.
    merit: float = 0
    # The matches that it forfeited or stayed away from.
    missed: int = 0

    @property
    def has_played(self) -> bool:
        """Whether it has played at a table, as against scoring by byes and forfeits."""
        return any(line.kind is OutcomeKind.PLAYED for line in self.lines)

    @property
    def has_taken_part(self) -> bool:
        """Whether it has played, or has at least won by forfeit."""
        return bool(self.won) or self.has_played

    @property
    def is_unbeaten(self) -> bool:
        """Whether it has lost no match, at a table or by forfeit."""
        return all(line.score for line in self.lines if line.kind in MATCHES)

    @property
    def drawn(self) -> int:
        return sum(line.kind is OutcomeKind.PLAYED and line.score == DRAW for line in self.lines)

    @property
    def without_points(self) -> int:
        """How many of its matches were entered as victory points only."""
        return sum(x.kind is OutcomeKind.PLAYED and x.point_difference is None for x in self.lines)


def rank_entries(
    entries: Sequence[int],
    outcomes: Iterable[Outcome],
    scoring: Scoring,
    tiebreaks: Sequence[str],
    starting_scores: Mapping[int, float] | None = None,
    extra_points: Mapping[int, int] | None = None,
    merits: Mapping[int, float] | None = None,
    extra_scores: Mapping[int, float] | None = None,
) -> list[Row]:
    """Rank `entries`. Those level on everything share a rank, and keep the order given.

    An entry with no outcome in a round was absent from it, so a pairing that awaits its result
    must be given, as pending. `merits` rank in place of the score or the points. `extra_scores`
    add to an entry's own score, and to nobody's tie-breaks.
    """
    if unknown := [name for name in tiebreaks if name not in EVERY_TIEBREAK]:
        raise ValueError(f"Unknown tie-break: {unknown[0]}")
    lines = scoring.lines(entries, outcomes)
    starts = starting_scores or {}
    scores = {entry: scoring.total(lines[entry], starts.get(entry, 0)) for entry in entries}
    breaker = _TieBreaker(lines, scores, scoring)
    scores = {e: round(score + (extra_scores or {}).get(e, 0), 9) for e, score in scores.items()}
    extra = extra_points or {}
    points = {e: extra.get(e, 0) + sum(line.points for line in lines[e]) for e in entries}
    merits = merits or {entry: scoring.merit(scores[entry], points[entry]) for entry in entries}
    groups = _levels(entries, merits)
    for name in tiebreaks:
        groups = [part for group in groups for part in breaker.split(group, name)]

    rows: list[Row] = []
    for group in groups:
        rank = len(rows) + 1
        for entry in group:
            matches = [line for line in lines[entry] if line.kind in MATCHES]
            rows.append(
                Row(
                    rank=rank,
                    entry=entry,
                    played=len(matches),
                    won=sum(line.score == WIN for line in matches),
                    score=scores[entry],
                    tiebreaks=breaker.values[entry],
                    terms=breaker.terms[entry],
                    placed_by=breaker.placed_by.get(entry),
                    lines=tuple(lines[entry]),
                    points=points[entry],
                    merit=merits[entry],
                    missed=breaker.missed[entry],
                )
            )
    return rows


class _TieBreaker:
    """Applies tie-breaks to groups of level entries, and keeps each entry's figures."""

    def __init__(
        self, lines: Mapping[int, Sequence[Line]], scores: Mapping[int, float], scoring: Scoring
    ) -> None:
        self._lines = lines
        self._sums = Sums(lines, scores, swiss=scoring.counts_unplayed_rounds)
        self.values: dict[int, dict[str, float]] = {entry: {} for entry in lines}
        self.terms: dict[int, dict[str, list[Term]]] = {entry: {} for entry in lines}
        self.placed_by: dict[int, str] = {}
        self.missed = {entry: scoring.missed(own) for entry, own in lines.items()}

    def split(self, group: list[int], name: str) -> list[list[int]]:
        """The groups that are still level after the tie-break `name`, best first."""
        if name in DIFFERENCES and len(group) > 1:
            # A defeat costs a margin and a forfeit none, so staying away must count for worse.
            parts = _levels(group, {entry: -self.missed[entry] for entry in group})
            if len(parts) > 1:
                self.placed_by.update(dict.fromkeys(group, MISSED))
                return [smaller for part in parts for smaller in self.split(part, name)]
        if name == HEAD_TO_HEAD:
            self._head_to_head(group)
        else:
            for entry in group:
                terms = self.terms[entry][name] = self._sums.terms(name, entry)
                counted = [value for _line, value, is_counted in terms if is_counted]
                self.values[entry][name] = round(sum(counted), 9)
        if len(group) == 1:
            return [group]
        parts = _levels(group, {entry: self.values[entry][name] for entry in group})
        if len(parts) > 1:
            self.placed_by.update(dict.fromkeys(group, name))
        return parts

    def _head_to_head(self, group: list[int]) -> None:
        members = set(group)
        met = {entry: meetings(self._lines[entry], members) for entry in group}
        below = len(group)
        for part in split(group, met):
            below -= len(part)
            for entry in part:
                self.terms[entry][HEAD_TO_HEAD] = [(x, x.score, True) for x in met[entry]]
                self.values[entry][HEAD_TO_HEAD] = below


def with_places(
    rows: Iterable[Row], places: Mapping[int, int], pools: Iterable[Sequence[Row]] = ()
) -> list[Row]:
    """Rank `rows` by their `places` in a knockout; the rest follow by their rank in `pools`.

    Those keep their pool's row, whose tie-breaks are the ones that placed them.
    """
    rows = list(rows)
    in_pool = {row.entry: row for pool in pools for row in pool}
    others = [row.entry for row in rows if row.entry not in places]
    merit = {e: -in_pool[e].rank if e in in_pool else -len(rows) - 1 for e in others}
    ranks = dict(places)
    for level in _levels(others, merit):
        ranks.update(dict.fromkeys(level, len(ranks) + 1))
    by_pool = {entry: row for entry, row in in_pool.items() if entry not in places}
    own = (by_pool.get(row.entry) or row._replace(placed_by=None) for row in rows)
    placed = [row._replace(rank=ranks[row.entry]) for row in own]
    return sorted(placed, key=lambda row: row.rank)


def without_gaps(keys: Mapping[int, tuple[int, ...]]) -> dict[int, int]:
    """Each entry's place, which is one more than the number of entries with a lower key."""
    in_order = sorted(keys.values())
    return {entry: bisect_left(in_order, key) + 1 for entry, key in keys.items()}


def with_last(rows: Sequence[Row], last: Collection[int]) -> list[Row]:
    """Move the entries in `last` to the end, where they share a rank, and close the gaps."""
    ranked: list[Row] = []
    for _, level in groupby((row for row in rows if row.entry not in last), lambda row: row.rank):
        rank = len(ranked) + 1
        ranked += [row if row.rank == rank else row._replace(rank=rank) for row in level]
    rank = len(ranked) + 1
    return ranked + [row._replace(rank=rank, placed_by=None) for row in rows if row.entry in last]


def _levels(entries: Iterable[int], values: Mapping[int, float]) -> list[list[int]]:
    order = sorted(entries, key=values.__getitem__, reverse=True)
    return [list(level) for _, level in groupby(order, key=values.__getitem__)]

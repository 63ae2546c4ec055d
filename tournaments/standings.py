"""A tournament's standings: the one table that every page, print, file and route renders.

The format ranks the entries and gives the columns. A renderer takes `standings_of(history)`, adds
the names that its viewer may see, and asks nothing about the format.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

from django.utils.translation import gettext as _

from tournaments.formats.columns import Column, Role, figure
from tournaments.formats.measures import Measure
from tournaments.history.loading import History
from tournaments.history.strengths import strengths_of
from tournaments.models import Entry
from tournaments.ranking.standings import Row
from tournaments.ranking.tiebreaks import DIFFERENCES


@dataclass(frozen=True, slots=True)
class Standing:
    """One entry's row in a table. `figures` has a value, or None, for each column's key."""

    entry: Entry
    rank: int
    figures: Mapping[str, float | None]
    # How the figures came about: its rounds, its tie-breaks' terms and the one that placed it.
    working: Row
    # The bots from which its matches cannot tell it apart.
    close_to: frozenset[int]
    # The unit in which its starting score and its adjustments count.
    measure: Measure

    @property
    def is_on_the_board(self) -> bool:
        """Whether it has played, or has scored without playing."""
        return bool(self.working.played or self.working.score or self.entry.starting_score)

    @property
    def adjustments(self) -> list[str]:
        """Its bonuses and penalties as text, such as "Penalty of 20 (late)"."""
        lines = []
        for one in self.entry.adjustments:
            bonus, penalty = _("Bonus of %(points)s"), _("Penalty of %(points)s")
            amount = figure(abs(one["points"]))
            line = (bonus if one["points"] > 0 else penalty) % {"points": amount}
            lines.append(f"{line} ({one['reason']})" if one["reason"] else line)
        return lines

    @property
    def notes(self) -> list[str]:
        """What its total holds besides its results: its starting score and its adjustments."""
        if not self.entry.starting_score:
            return self.adjustments
        facts = {"start": self.measure.start_title, "value": figure(self.entry.starting_score)}
        return [_("%(start)s: %(value)s") % facts, *self.adjustments]


@dataclass(frozen=True)
class Table:
    """The whole field or one `pool`, best first.

    It `follows_merit` unless a bracket gives the places.
    """

    columns: Sequence[Column]
    rows: Sequence[Standing]
    pool: int | None
    follows_merit: bool
    # How many of its first rows are above the qualifying line.
    qualified: int = 0

    @property
    def title(self) -> str:
        return _("Pool %(number)d") % {"number": self.pool} if self.pool else _("Overall")

    @cached_property
    def merit(self) -> Column:
        return next(column for column in self.columns if column.role is Role.MERIT)

    @cached_property
    def tiebreaks(self) -> list[Column]:
        return [column for column in self.columns if column.role is Role.TIEBREAK]

    @cached_property
    def by_entry(self) -> dict[int, Standing]:
        return {row.entry.pk: row for row in self.rows}

    @cached_property
    def parted_by(self) -> dict[int, set[str]]:
        """For each entry that is level with others, the keys of the tie-breaks that part them."""
        deciding: dict[int, set[str]] = {}
        rows = self.rows if self.follows_merit else ()
        for _merit, group in groupby(rows, lambda row: row.working.merit):
            level = list(group)
            keys = {key for pair in pairwise(level) if (key := self._parting(*pair))}
            deciding |= dict.fromkeys((row.entry.pk for row in level), keys)
        return deciding

    def _parting(self, above: Standing, below: Standing) -> str | None:
        """The tie-break that puts one row above the next, if a tie-break does."""
        for column in self.tiebreaks if above.rank != below.rank else ():
            if column.key in DIFFERENCES and above.working.missed != below.working.missed:
                return None
            if above.figures[column.key] != below.figures[column.key]:
                return column.key
        return None

    def merit_of(self, row: Standing) -> str:
        """The figure that ranks a row, as text."""
        return self.merit.text(row.figures[self.merit.key])

    def total_of(self, row: Standing) -> str:
        """That figure, to go beside a place. It is empty where a bracket gives the places."""
        return self.merit_of(row) if self.follows_merit else ""


@dataclass(frozen=True)
class Standings:
    """The overall table and each pool's. `tables` are those to show, in order.

    With pools, the overall table is shown only once the bracket is drawn.
    """

    measure: Measure
    overall: Table
    pools: Mapping[int, Table]
    tables: Sequence[Table]
    # In a league: how many fewer matches each team has played than the one that has played most.
    in_hand: Mapping[int, int]

    @property
    def deciding(self) -> Sequence[Table]:
        """The tables that say who leads, in which no entry comes twice."""
        return self.tables[:1] if self.tables[0] is self.overall else self.tables

    def pool_of(self, entry: Entry) -> Table | None:
        """The table of the pool in which an entry has a row."""
        pool = self.pools.get(entry.pool or 0)
        return pool if pool and entry.pk in pool.by_entry else None


def standings_of(history: History) -> Standings:
    """The standings, for any viewer and language. A shared history works them out once."""
    return history.once(_tabulate)


def overall_standings(history: History) -> list[Row]:
    """A row for every entry. In a bracket, those who are still in it share the first place."""
    rows = history.once(history.tournament.rules.placings)
    if history.tournament.for_bots and not history.rounds:
        # A bot that withdraws before the start leaves no row. Its entry goes at the start.
        return [row for row in rows if not history.entries[row.entry].withdrawn]
    return rows


def above_the_line(ranks: Sequence[int | None], places: int | None) -> int:
    """How many rows stand above a qualifying line: the first `places`, and any level with them.

    A rank of None is that of someone who cannot qualify.
    """
    first = [rank for rank in ranks if rank][: places or 0]
    return max((at for at, rank in enumerate(ranks, 1) if rank and rank in first[-1:]), default=0)


def places_gained(history: History) -> dict[int, int]:
    """How many places each entry has risen since the end of the round before the latest result.

    It is empty once places are final or a bracket gives them, and for bots, whose rounds fly by.
    """
    tournament = history.tournament
    if tournament.is_finished or tournament.bracket_size or tournament.is_automatic:
        return {}
    played = (p.round for p in reversed(history.pairings) if history.has_result(p))
    uncounted = standings_of(history).measure.uncounted_rounds(history)
    latest = next((number for number in played if number not in uncounted), 0)
    if latest < 2:
        return {}
    earlier = history.up_to(latest - 1)
    groups = tournament.rules.pool_standings(earlier).values() or [overall_standings(earlier)]
    before = {row.entry: row.rank for rows in groups for row in rows}
    now = (row for table in standings_of(history).tables for row in table.rows)
    return {row.entry.pk: before.get(row.entry.pk, row.rank) - row.rank for row in now}


def _tabulate(history: History) -> Standings:
    tournament, rules = history.tournament, history.tournament.rules
    measure, strengths = rules.measure(tournament), strengths_of(history)

    def standing(row: Row, columns: Sequence[Column]) -> Standing:
        figures = {column.key: column.value(row) for column in columns}
        close_to = strengths[row.entry].close_to if row.entry in strengths else frozenset()
        return Standing(history.entries[row.entry], row.rank, figures, row, close_to, measure)

    ranked, columns = overall_standings(history), rules.columns(history)
    rows = [standing(row, columns) for row in ranked]
    qualified = above_the_line(
        [None if row.entry.withdrawn else row.rank for row in rows], tournament.qualifying_places
    )
    overall = Table(columns, rows, None, rules.places_follow_merit, qualified)
    columns = measure.columns(history)
    pools = {
        pool: Table(columns, [standing(row, columns) for row in members], pool, follows_merit=True)
        for pool, members in rules.pool_standings(history).items()
    }
    tables = list(pools.values())
    if tournament.bracket_size or not pools:
        tables.insert(0, overall)
    return Standings(measure, overall, pools, tables, rules.matches_in_hand(history, ranked))

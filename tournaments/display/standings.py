"""The standings as templates show them: whole, for one entry, and on its private page."""

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django_stubs_ext import StrOrPromise

from clubs.models import Player
from tournaments.display.rounds import Shown, table_row
from tournaments.formats.columns import UNPLAYED_NAMES, Column, Role, Room, figure
from tournaments.history.loading import History
from tournaments.history.pairings import PairingState
from tournaments.pairing.knockout import Vacancy
from tournaments.placings import former_players, places_in
from tournaments.ranking.scoring import Line
from tournaments.ranking.tiebreaks import MISSED, POINT_DIFFERENCE
from tournaments.standings import Standing, Table, places_gained, standings_of

MEDALS = 3
# Two beaten semi-finalists share third place.
MOST_ON_THE_PODIUM = 4

# The whole table: the standings page, the wall, the embed and paper.


class Heading(NamedTuple):
    title: StrOrPromise
    style: str


class PageRow(NamedTuple):
    """A row, with the lines that go under the entry's name."""

    rank: int
    entry: Shown
    cells: SafeString
    # The tie-break that placed it, where a phone has no room for that column.
    placed_by: str
    notes: list[str]
    close_to: str
    now: str
    # The places that it has risen since the last round, which are negative if it has fallen.
    gained: int
    # Whether it has one of the first three final places.
    has_medal: bool

    @property
    def lost(self) -> int:
        return -self.gained


@dataclass(frozen=True)
class PageTable:
    title: str
    who: StrOrPromise
    headings: list[Heading]
    rows: list[PageRow]
    lacks_points: bool
    qualified: int


def standings_tables(history: History, shown: dict[int, Shown]) -> list[PageTable]:
    """The tables to show, with the columns that a page has room for."""
    standings, now = standings_of(history), whereabouts(history, shown)
    who = history.tournament.rules.entry_headings[0]
    return [
        _page_table(history, table, table.title if standings.pools else "", who, shown, now)
        for table in standings.tables
    ]


def standings_notes(history: History) -> list[StrOrPromise]:
    """What a reader needs to be told under the tables."""
    standings = standings_of(history)
    first = standings.tables[0]
    notes = [c.meaning for c in _page_columns(first) if c.meaning and c not in first.tiebreaks]
    if any(keys for table in standings.tables for keys in table.parted_by.values()):
        notes.append(
            _(
                "A marked figure is the tie-break that placed the entry. "
                "Choose a name to see how its tie-breaks add up."
            )
        )
    if any(history.once(places_gained).values()):
        notes.append(_("An arrow shows the places gained or lost since the round before."))
    notes += void_round_notes(history)
    if not first.follows_merit and not history.tournament.is_finished:
        notes.append(
            _("While the bracket is being played, all who are still in it share the first place.")
        )
    return notes


def void_round_notes(history: History) -> list[str]:
    """Why each round that has results and is not in the standings is left out."""
    notes = []
    for number in standings_of(history).measure.uncounted_rounds(history):
        message = _("Round %(round)s does not count yet: it will once all its tables have played.")
        notes.append(message % {"round": number})
    if history.tournament.finished_early and history.half_played_round in history.void_rounds:
        message = _("Round %(round)s was not completed, so it does not count in the standings.")
        notes.append(message % {"round": history.half_played_round})
    return notes


def _page_columns(table: Table) -> list[Column]:
    """The columns for a page: no estimate that nobody has, and no tie-break that parts nobody."""
    deciding = set().union(*table.parted_by.values())

    def is_needed(column: Column) -> bool:
        if column.role is Role.ESTIMATE:
            return any(row.figures[column.key] is not None for row in table.rows)
        return column.role is not Role.TIEBREAK or column.key in deciding

    return [c for c in table.columns if c.room is not Room.SPREADSHEET and is_needed(c)]


def _page_table(
    history: History,
    table: Table,
    title: str,
    who: StrOrPromise,
    shown: dict[int, Shown],
    now: dict[int, str],
) -> PageTable:
    columns = _page_columns(table)
    headings = [
        Heading(c.title, "num" if c.room is Room.PHONE else "num wide-only") for c in columns
    ]
    styled = [
        (column, f"{heading.style} winner" if column is table.merit else heading.style)
        for column, heading in zip(columns, headings, strict=True)
    ]
    gained, former = history.once(places_gained), history.once(former_players)
    final = {} if table.pool else places_in(history).ranks
    rows = []
    for place, (row, placed_by) in enumerate(zip(table.rows, _placed_by(table), strict=True)):
        entry = shown[row.entry.pk]
        neighbours = table.rows[max(0, place - 1) : place + 2] if row.close_to else ()
        close_to = [shown[one.entry.pk].name for one in neighbours if one.entry.pk in row.close_to]
        rows.append(
            PageRow(
                row.rank,
                entry,
                _cells(table, row, styled),
                placed_by,
                [*row.notes, *_also_played(entry, former)],
                ", ".join(close_to),
                now.get(entry.id, ""),
                gained.get(entry.id, 0),
                row.rank <= MEDALS and entry.id in final,
            )
        )
    counts_points = any(column.key == POINT_DIFFERENCE for column in table.tiebreaks)
    lacks_points = counts_points and any(row.working.without_points for row in table.rows)
    return PageTable(title, who, headings, rows, lacks_points, table.qualified)


def _also_played(entry: Shown, former: dict[int, list[Player]]) -> list[str]:
    names = ", ".join(map(entry.names.player, former.get(entry.id, ())))
    return [_("Also played: %(players)s") % {"players": names}] if names else []


def _cells(table: Table, row: Standing, styled: list[tuple[Column, str]]) -> SafeString:
    """A row's figures, with a mark on the tie-break that placed it.

    They are written here because a template would spend two fifths of its time on them.
    """
    cells, parting = [], table.parted_by.get(row.entry.pk, ())
    for column, style in styled:
        is_shown = column.key in parting or column.role is not Role.TIEBREAK
        text = escape(column.text(row.figures[column.key])) if is_shown else ""
        if text and column.key == row.working.placed_by:
            text = f"<mark>{text}</mark>"
        if text and column.bounds:
            interval = "–".join(column.text(row.figures[key]) for key in column.bounds)
            text += f' <span class="under nowrap">{escape(interval)}</span>'
        cells.append(f'<td class="{style}">{text}</td>')
    return SafeString("\n".join(cells))


def _placed_by(table: Table) -> Iterator[str]:
    """For each row, the tie-break that placed it, if a phone has no room for that column."""
    hidden = {c.key: (c, str(c.title)) for c in table.tiebreaks if c.room is not Room.PHONE}
    message = _("%(tiebreak)s: %(value)s")
    for row in table.rows:
        if row.working.placed_by == MISSED:
            yield _("Matches forfeited or missed: %(count)d") % {"count": row.working.missed}
        elif row.working.placed_by in hidden:
            column, title = hidden[row.working.placed_by]
            yield message % {"tiebreak": title, "value": column.text(row.figures[column.key])}
        else:
            yield ""


def whereabouts(history: History, shown: dict[int, Shown]) -> dict[int, str]:
    """Where each entry is due while a round is played, or in a league its matches in hand."""
    tournament, now = history.tournament, {}
    for entry, count in standings_of(history).in_hand.items():
        if count:
            message = ngettext("%(count)d match in hand", "%(count)d matches in hand", count)
            now[entry] = message % {"count": count}
    playing = tournament.rules.tables_in_play(history)
    if tournament.is_automatic or tournament.is_finished or not playing:
        return now
    now |= dict.fromkeys(history.byes_of(history.last_round), str(tournament.rules.words.bye))
    against = _("Table %(table)s, against %(opponents)s")
    partnered = _("Table %(table)s, with %(partner)s against %(opponents)s")
    for pairing in playing:
        for side, other in ((pairing.ns, pairing.ew), (pairing.ew, pairing.ns)):
            for entry in side:
                now[entry] = (partnered if len(side) > 1 else against) % {
                    "table": pairing.table,
                    "partner": "".join(shown[pk].name for pk in side if pk != entry),
                    "opponents": " & ".join(shown[pk].name for pk in other),
                }
    return now


class Step(NamedTuple):
    """An entry on the podium. `total` is empty where a bracket gave the places."""

    rank: int
    entry: Shown
    total: str


def podium(history: History, shown: dict[int, Shown]) -> list[Step]:
    """The first three final places, without one that too many entries share."""
    standings, ranks = standings_of(history), places_in(history).ranks
    table = standings.overall
    steps: list[Step] = []
    for rank in range(1, MEDALS + 1):
        level = [table.by_entry[pk] for pk, own in ranks.items() if own == rank]
        if len(steps) + len(level) > MOST_ON_THE_PODIUM:
            break
        for row in level:
            merit = table.total_of(row)
            total = standings.measure.in_a_list % {"total": merit} if merit else ""
            steps.append(Step(rank, shown[row.entry.pk], total))
    return steps


def leaders(history: History, count: int) -> dict[str, object]:
    """The first rows of the overall table, with the one figure that ranks them."""
    table = standings_of(history).overall
    rows = [(row.rank, row.entry, table.merit_of(row)) for row in table.rows[:count]]
    return {"title": table.merit.title, "rows": rows}


# An entry's page: its rounds, and how its tie-breaks add up.


@dataclass(frozen=True)
class EntryRound:
    number: int
    partners: list[Shown]
    opponents: list[Shown]
    result: str
    url: str
    earned: str


@dataclass(frozen=True)
class TiebreakSum:
    """How one tie-break adds up. `terms` holds a round, its value, and whether that counts."""

    column: Column
    value: str
    terms: list[tuple[int, str, bool]]
    placed: bool


@dataclass(frozen=True)
class EntryStory:
    """`facts` holds the titles and figures that head the page."""

    facts: list[tuple[StrOrPromise, str]]
    adjustments: list[str]
    round_title: StrOrPromise
    rounds: list[EntryRound]
    tiebreaks: list[TiebreakSum]


def entry_story(history: History, shown: dict[int, Shown], pk: int) -> EntryStory | None:
    """What an entry's page says, or None for an entry that has no row."""
    standings, entry = standings_of(history), history.entries[pk]
    overall, pool, measure = standings.overall, standings.pool_of(entry), standings.measure
    if (row := overall.by_entry.get(pk)) is None:
        return None
    facts: list[tuple[StrOrPromise, str]] = []
    if not pool or standings.tables[0] is overall:
        facts.append((_("Rank"), str(row.rank)))
    if pool:
        title = _("Rank in pool %(pool)s") % {"pool": pool.pool}
        facts.append((title, str(pool.by_entry[pk].rank)))
    if merit := overall.merit_of(row):
        facts.append((overall.merit.title, merit))
    if entry.starting_score:
        facts.append((measure.start_title, figure(entry.starting_score)))
    own = {pairing.round: pairing for pairing in history.pairings if pk in pairing.entries}
    lines = row.working.lines
    rounds = [_entry_round(history, shown, pk, line, own.get(line.round)) for line in lines]
    sums = _tiebreak_sums(pool or overall, pk)
    return EntryStory(facts, row.adjustments, measure.round_title, rounds, sums)


def _entry_round(
    history: History, shown: dict[int, Shown], pk: int, line: Line, pairing: PairingState | None
) -> EntryRound:
    result, url, partners = str(UNPLAYED_NAMES.get(line.kind, "")), "", []
    if pairing and pairing.has_both_sides and pk not in history.without_partner(pairing):
        seen, sits_ns = table_row(history, shown, pairing), pk in pairing.ns
        if seen.score:
            result = "–".join(map(str, seen.score if sits_ns else seen.score[::-1]))
            result += f" ({seen.note})" if seen.note else ""
        elif seen.note:
            result = seen.note
        url = seen.url
        partners = [mate for mate in (seen.ns if sits_ns else seen.ew) if mate.id != pk]
    opponents = [shown[other] for other in line.opponents]
    value = standings_of(history).measure.earned(history, pk, line)
    earned = "" if value is None else figure(value)
    return EntryRound(line.round, partners, opponents, result, url, earned)


def _tiebreak_sums(table: Table, pk: int) -> list[TiebreakSum]:
    row, sums = table.by_entry[pk], []
    for column in table.tiebreaks:
        value, own = column.text(row.figures[column.key]), row.working.terms[column.key]
        terms = [(line.round, column.text(worth), counted) for line, worth, counted in own]
        sums.append(TiebreakSum(column, value, terms, column.key == row.working.placed_by))
    return sums


# An entry's private page.


def own_place(history: History, pk: int) -> str | None:
    """A sentence on an entry's place, in the terms that matter to it now.

    It has none before the first result, nor while it is still in a bracket.
    """
    standings, tournament = standings_of(history), history.tournament
    if pk not in standings.overall.by_entry or pk in history.once(_without_a_place):
        return None
    is_final = tournament.is_finished or bool(tournament.bracket_size)
    pool = None if is_final else standings.pool_of(history.entries[pk])
    table = pool or standings.overall
    row = table.by_entry[pk]
    facts = {"rank": row.rank, "field_size": len(table.rows), "pool": table.pool}
    if is_final and not tournament.is_finished and pk in history.once(_out_in_this_round):
        return _("Place so far: %(rank)s of %(field_size)s") % facts
    if is_final:
        return _("Final place: %(rank)s of %(field_size)s") % facts
    if not (merit := table.merit_of(row)):
        return None
    if pool:
        message = _("Rank %(rank)s of %(field_size)s in pool %(pool)s, with %(total)s")
    else:
        message = _("Rank %(rank)s of %(field_size)s, with %(total)s")
    total = standings.measure.in_a_sentence % {"total": merit}
    return message % {**facts, "total": total}


def _out_in_this_round(history: History) -> set[int]:
    """The entries of a round that is not over, with whom its other losers will be level."""
    pairings = history.pairings_of(history.last_round) if history.awaited else ()
    return {pk for pairing in pairings for pk in pairing.entries}


def _without_a_place(history: History) -> set[int]:
    if not any(pairing.is_played_out and pairing.legs for pairing in history.pairings):
        return set(history.entries)
    if history.tournament.is_finished:
        return set()
    meetings = history.tournament.rules.meetings(history).values()
    return {pk for one in meetings if one.winner is Vacancy.UNDECIDED for pk in one.entries}

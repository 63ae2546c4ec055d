"""What a template shows of a cross table."""

from collections import defaultdict
from dataclasses import dataclass

from tournaments.display.rounds import Shown, table_row
from tournaments.history.loading import History
from tournaments.standings import standings_of

# Beyond this a cross table is too wide to read, and its cells grow as the square.
MOST_ENTRIES = 40


@dataclass(frozen=True)
class Meeting:
    """A pairing in a cross table, seen from the row's side."""

    text: str
    won: bool
    url: str
    note: str


@dataclass(frozen=True)
class CrossRow:
    """A cell holds the meetings with that column's entry, or None on the diagonal."""

    entry: Shown
    cells: list[list[Meeting] | None]
    score: str


@dataclass(frozen=True)
class CrossTable:
    title: str
    merit_title: str
    rows: list[CrossRow]


def has_cross_tables(history: History) -> bool:
    tournament = history.tournament
    fits = all(len(members) <= MOST_ENTRIES for members in history.groups.values())
    if tournament.is_open or not history.groups:
        return False
    return fits and tournament.rules.scoring(tournament).all_meet_until > 0


def cross_tables(history: History, shown: dict[int, Shown]) -> list[CrossTable]:
    """A table of who met whom for each pool, or for the whole field. Brackets are left out."""
    if not has_cross_tables(history):
        return []
    met: dict[tuple[int, int], list[Meeting]] = defaultdict(list)
    for pairing in history.pairings:
        if pairing.slot or not pairing.has_both_sides:
            continue
        row = table_row(history, shown, pairing)
        for side, step in (("NS", 1), ("EW", -1)):
            if row.score:
                text = "–".join(map(str, row.score[::step]))
            elif pairing.is_awaited:
                text = "…"
            else:
                text = "+" if row.winner == side else "−"
            ours, theirs = pairing.entries[::step]
            met[ours, theirs].append(
                Meeting(text, row.winner == side, row.url, row.note if row.score else "")
            )

    standings, crosses = standings_of(history), []
    for table in standings.pools.values() or [standings.overall]:
        rows = []
        for pk, standing in table.by_entry.items():
            cells = [None if other == pk else met[pk, other] for other in table.by_entry]
            rows.append(CrossRow(shown[pk], cells, table.merit_of(standing)))
        crosses.append(CrossTable(table.title if table.pool else "", str(table.merit.title), rows))
    return crosses

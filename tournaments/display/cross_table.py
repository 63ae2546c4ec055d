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
    return (
        tournament.rules.scoring(tournament).all_meet_until > 0
        and fits
        and not tournament.is_open
        and bool(history.groups)
    )


def cross_tables(history: History, shown: dict[int, Shown]) -> list[CrossTable]:
    """A table of who met whom for each pool, or for the whole field. Brackets are left out."""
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

    standings = standings_of(history)
    return [
        CrossTable(
            table.title if table.pool else "",
            str(table.merit.title),
            [
                CrossRow(
                    shown[pk],
                    [None if other == pk else met[pk, other] for other in table.by_entry],
                    table.merit_of(row),
                )
                for pk, row in table.by_entry.items()
            ],
        )
        for table in standings.pools.values() or [standings.overall]
    ]

"""Which columns of an entry list hold the team's name and its players."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from common.spreadsheets import Row, SpreadsheetError, gettext_noop
from common.spreadsheets.headers import COLUMN_TWICE, HEADER_SEARCH_ROWS
from tournaments.entry_import.headings import Heading, Kind, read_heading

NEEDS_HEADER = {
    1: gettext_noop(
        "It is not clear which column holds the players. "
        "Put “Player”, or “First name” and “Surname”, above the names."
    ),
    2: gettext_noop(
        "It is not clear which columns hold the players. "
        "Put “Team”, “Player 1” and “Player 2” above the names."
    ),
}
_NOT_A_NAME = re.compile(r"[\W\d]*|\S+@\S+\.\w+")


@dataclass(frozen=True)
class Columns:
    """A player is one column, or a first name and a surname. The data begins at `rows[start]`."""

    team: int | None
    players: list[list[int]]
    start: int


def find_columns(rows: Sequence[Row], size: int) -> Columns:
    """`size` is the number of players in an entry."""
    top = [_headings(row) for row in rows[:HEADER_SEARCH_ROWS]]
    index = max(range(len(top)), key=lambda i: (len(top[i]), _names_a_player(top[i]), -i))
    if not top[index] or _is_data(rows, index, top[index], size):
        return _without_header(rows, size)
    # A header of two rows has "Team" and "Player 1" above "First name" and "Surname".
    above = top[index - 1] if index else {}
    teams = {c: h for c, h in above.items() if h.kind in (Kind.TEAM, Kind.TEAM_NAME)}
    headings = {c: h for c, h in teams.items() if len(above) > 1 and not rows[index].cell(c)}
    return _from_header(headings | top[index], rows[index], index + 1, size)


def _headings(row: Row) -> dict[int, Heading]:
    read = enumerate(map(read_heading, row.cells[:100]))
    return {column: heading for column, heading in read if heading}


def _names_a_player(headings: dict[int, Heading]) -> bool:
    return any(heading.kind not in (Kind.TEAM, Kind.TEAM_NAME) for heading in headings.values())


def _is_data(rows: Sequence[Row], index: int, headings: dict[int, Heading], size: int) -> bool:
    """True of "Player 1" followed by "Player 3", and of a team called "La Paire"."""
    if index + 1 < len(rows):
        here, below = rows[index], rows[index + 1]
        pairs = [(here.cell(column), below.cell(column)) for column in headings]
        if all(a != b and re.sub(r"\d+", "", a) == re.sub(r"\d+", "", b) for a, b in pairs):
            return True
    lone = len(headings) == 1 and (size == 2 or not _names_a_player(headings))
    return lone and any(sum(map(bool, row.cells)) > 1 for row in rows[:index])


def _from_header(headings: dict[int, Heading], row: Row, start: int, size: int) -> Columns:
    found: dict[Kind, list[int]] = defaultdict(list)
    for column, heading in sorted(headings.items()):
        found[heading.kind].append(column)
    teams = found[Kind.TEAM_NAME] or found[Kind.TEAM]
    names, firsts = found[Kind.NAME], found[Kind.FIRST_NAME]
    wanted = len(firsts) or size - len(found[Kind.PLAYER])
    if names and len(names + found[Kind.SURNAME]) > wanted and not headings[names[0]].number:
        spare = names.pop(0)
        teams = teams or [spare]
    if len(teams) > 1:
        first, second = row.cell(teams[0]), row.cell(teams[1])
        raise SpreadsheetError(COLUMN_TWICE, row=row.line, first=first, second=second)

    def in_order(columns: list[int]) -> list[int]:
        numbers = [headings[column].number for column in columns]
        if any(number and numbers.count(number) > 1 for number in numbers):
            raise SpreadsheetError(NEEDS_HEADER[size], row=row.line)
        return sorted(columns, key=lambda column: (headings[column].number or 1, column))

    surnames = found[Kind.SURNAME] + names
    if firsts and len(firsts) == len(surnames):
        players = [list(pair) for pair in zip(in_order(firsts), in_order(surnames), strict=True)]
        if len(players) < size:
            players += [[column] for column in found[Kind.PLAYER]]
    elif firsts and surnames:
        players = []
    else:
        players = [[column] for column in in_order(found[Kind.PLAYER] + surnames + firsts)]
    if not players or len(players) > 2:
        raise SpreadsheetError(NEEDS_HEADER[size], row=row.line)
    return Columns(teams[0] if teams else None, players, start)


def _without_header(rows: Sequence[Row], size: int) -> Columns:
    start = _title_rows(rows, size)
    named = sorted(
        {
            column
            for row in rows[start:]
            for column, cell in enumerate(row.cells)
            if not _NOT_A_NAME.fullmatch(cell[:200])
        }
    )
    if len(named) > 1 and _is_unknown_header(rows[start:], named[-2], named[-1]):
        raise SpreadsheetError(NEEDS_HEADER[size], row=rows[start].line)
    if 0 < len(named) <= size:
        return Columns(None, [[column] for column in named], start)
    if size == 2 and len(named) == 3:
        return Columns(named[0], [[named[1]], [named[2]]], start)
    raise SpreadsheetError(NEEDS_HEADER[size], row=rows[start].line)


def _is_unknown_header(rows: Sequence[Row], one: int, other: int) -> bool:
    """True of "Spieler 1" and "Spieler 2" above real names, which must not become players."""
    first, second = rows[0].cell(one), rows[0].cell(other)
    numbered = first.endswith("1") and second == first[:-1] + "2"
    return numbered and len(rows) > 1 and not re.search(r"\d", rows[1].cell(one))


def _title_rows(rows: Sequence[Row], size: int) -> int:
    """Lone cells at the top are a title only where they cannot be a player who lacks a partner."""
    for index, row in enumerate(rows[:HEADER_SEARCH_ROWS]):
        filled = sum(map(bool, row.cells))
        if filled > 1:
            apart = index > 0 and row.line > rows[index - 1].line + 1
            return index if apart or filled > size else 0
    return 0

"""Our best reading of an entry list whose columns have no headings that we know."""

import re
from collections.abc import Sequence

from common.names import search_key
from common.spreadsheets.cells import AND, filled, holds_pairs, is_name, is_pair
from common.spreadsheets.layout import Layout
from common.spreadsheets.rows import HEADER_SEARCH_ROWS, Row, SpreadsheetError, gettext_noop

# Dashes and dots, then arrows, shapes, Word's own bullets and emoji.
_SIGNS = (
    r"[-–—*>•·‣⁃\u2190-\u21ff\u25a0-\u27bf\u2b00-\u2bff\uf0a7\uf0b7\U0001f300-\U0001faff\ufe0f]"
)
_NUMBER = r"(?:#|[nN]° ?|\()?\d{1,4}"
_BEFORE_A_NAME = r"(?=\S*[^\W\d]|\S+ )"
# "1. ", "2) ", "3 - ", "• " or a number on a key.
_BULLET = re.compile(rf"(?:{_NUMBER} ?(?:[.)°:/\-–—]+|\ufe0f?\u20e3)|{_SIGNS}+)\s*{_BEFORE_A_NAME}")
_BARE_NUMBER = re.compile(rf"{_NUMBER}\s+{_BEFORE_A_NAME}")
_TEAM_FIRST = re.compile(rf"([^:]+?) ?: ?(.+)|(.+?) [-–—] (.+(?:{AND}).+)")


UNCLEAR = gettext_noop("It is not clear which columns hold the players.")
HEADING_OR_ENTRY = gettext_noop("It is not clear whether “%(text)s” is a heading or an entry.")
# How many rows are enough to tell what a column holds.
SAMPLE = 200

# Words that belong above a list, and cells that do when they are nothing more.
_TITLE_WORDS = frozenset(
    re.findall(
        r"\w+",
        """name names nom noms prenom player players joueur joueurs partner partenaire list liste
        entries entrants inscription inscriptions inscrits participants tournament tournoi cup coupe
        concours championship championnat club evening night soiree melee spieler jugador nombre""",
    )
)
_LABELS = frozenset(
    re.findall(r"\w+", "north south east west nord sud est ouest left right gauche droite who qui")
)
_PARTICLES = frozenset(re.findall(r"\w+", "de du des da di d la le van von der den el al ben"))
_NOT_A_PLAYER = re.compile(r"[A-Z]{1,3}|(?i:yes|no|oui|non|ok|x|paid|payé)")
_A_TEAM = re.compile(r"(?i:les|the|team|équipe) ")


def without_bullets(rows: Sequence[Row]) -> list[Row]:
    """The rows without the bullets or numbers that start them.

    At least half of the rows must have one, so that a team called "1. FC Köln" keeps its name.
    """
    marks = [
        _BULLET.match(first) or _BARE_NUMBER.match(first)
        for first in (row.cells[0][:200] for row in rows)
    ]
    # "4 As" is a name, unless every line starts with a number.
    if len(rows) < 2 or not all(marks):
        marks = [None if mark and mark.re is _BARE_NUMBER else mark for mark in marks]
    if 2 * sum(map(bool, marks)) < len(rows):
        return list(rows)
    return [
        Row(row.line, [row.cells[0][mark.end() :], *row.cells[1:]]) if mark else row
        for row, mark in zip(rows, marks, strict=True)
    ]


def without_bullet(name: str) -> str:
    """A player's name, which never starts with a bullet or a number and a space."""
    mark = _BULLET.match(name[:200])
    return name[mark.end() :] if mark and mark[0].endswith(" ") else name


def split_team(text: str) -> tuple[str, str]:
    """The team's name that stands before the players, if any, and the rest."""
    found = _TEAM_FIRST.fullmatch(text) if len(text) <= 400 else None
    return (found[1] or found[3], found[2] or found[4]) if found else ("", text)


def layout_by_content(rows: Sequence[Row], start: int | None, size: int) -> Layout:
    """Guess the layout of a list with no header from what its cells hold.

    Two columns of names are the players, and three a team and its players. `start` is the index of
    the first row of data, where it is known.
    """
    doubt = None
    if start is None:
        start = first = _title_rows(rows, size)
        while start < min(first + 5, len(rows) - 1) and _looks_like_a_heading(rows, start, size):
            start += 1
        if start > first:
            text = ", ".join(filter(None, rows[first].cells))[:60]
            doubt = SpreadsheetError(HEADING_OR_ENTRY, row=rows[first].line, text=text)
    body = without_bullets(rows[start:])
    roles, is_clear = _roles(_named_columns(body), body[:SAMPLE], size)
    if body and not is_clear:
        doubt = SpreadsheetError(UNCLEAR, row=body[0].line)
    return Layout.of(roles, rows, start, doubt)


def _title_rows(rows: Sequence[Row], size: int) -> int:
    """Find the title at the top of a list.

    Lone cells at the top are a title only where they cannot be a player who lacks a partner.
    """
    top = rows[:HEADER_SEARCH_ROWS]
    for index, row in enumerate(top):
        cells = list(filter(None, row.cells))
        above = top[index - 1]
        introduced = index > 0 and "".join(above.cells).endswith(":")
        if introduced or len(cells) > 1 or (size == 2 and is_pair(cells[0])):
            apart = index > 0 and row.line > above.line + 1
            return index if introduced or apart or len(cells) > size else 0
    return 0


def _named_columns(rows: Sequence[Row]) -> list[int]:
    named: set[int] = set()
    for row in rows:
        named.update(
            c for c, cell in enumerate(row.cells) if cell and c not in named and is_name(cell)
        )
    return sorted(named)


def _looks_like_a_heading(rows: Sequence[Row], index: int, size: int) -> bool:
    """Is a row unlike those below it, in a way that a title or a header would be?"""
    row, *below = without_bullets(rows[index : index + SAMPLE])
    named = _named_columns(below)
    # Words above a column of numbers, dates or addresses.
    if any(filled(below, column) for column in {*_named_columns([row])} - {*named}):
        return True
    players = named[-size:]
    cells = [cell[:200] for column in players if (cell := row.cell(column))]
    others = [cell[:200] for column in players for cell in filled(below, column)]
    if not cells or not others:
        return False
    words = {*search_key(" ".join(cells)).split()} - {*search_key(" ".join(others[:4])).split()}
    if words & _TITLE_WORDS or all(search_key(cell) in _LABELS for cell in cells):
        return True
    if any(cell.endswith(("?", ":", "!")) and is_name(cell) for cell in cells):
        return True
    if all(map(_has_digits, cells)) and not any(map(_has_digits, others)):
        return True
    if size == 1 and len(below) > 1 and below[0].line - row.line > below[1].line - below[0].line:
        return True
    # A lone cell in a list of teams is left to be refused as a player without a partner.
    is_whole = len(cells) == len(players) and (size == 1 or len(players) > 1)
    full_names = sum(map(_is_full_name, others)) >= 0.75 * len(others)
    return is_whole and full_names and not any(map(_is_full_name, cells))


def _has_digits(text: str) -> bool:
    return any(map(str.isdigit, text))


def _is_full_name(text: str) -> bool:
    """Whether a cell is a full name, as "mara quill" is, and "North" and "Second seat" are not."""
    words = [word for word in re.findall(r"\w+", text) if word not in _PARTICLES]
    return len(words) > 1 and not (words[0].istitle() and all(map(str.islower, words[1:])))


def _roles(named: list[int], body: Sequence[Row], size: int) -> tuple[dict[int, str], bool]:
    """Roles for the columns that hold names, and whether no other reading is likely."""
    pairs = [column for column in named if holds_pairs(body, column)]
    if len(named) <= 1:
        return dict.fromkeys(named, "pair" if pairs else "player1"), bool(named)
    if pairs and (len(named) == 2 or pairs != named[:1]):
        roles = {pairs[-1]: "pair"}
        if named[0] != pairs[-1] and size == 2:
            roles[named[0]] = "team"
        return roles, len(named) == 2 and pairs == named[1:] and not _repeats(body, named[0])
    people = [column for column in named if _could_be_players(body, column)]
    if size == 1:
        short = len(people) > 1 and not any(" " in cell for cell in filled(body, people[0]))
        order = ["first1", "last1"] if short else ["player1", "player2"]
        return dict(zip(people or named, order, strict=False)), False
    orders = {
        2: ["player1", "player2"],
        3: ["team", "player1", "player2"],
        4: ["first1", "last1", "first2", "last2"],
        5: ["team", "first1", "last1", "first2", "last2"],
    }
    if len(named) <= 3 and people[-2:] == named[-2:]:
        alike = len(body) < 2 or bool(_forms(body, named[-1]) & _forms(body, named[-2]))
        return dict(zip(named, orders[len(named)], strict=True)), alike
    if len(named) == 2 and _repeats(body, named[0]):
        return dict(zip(named, ["team", "player1"], strict=True)), False
    return dict(zip(people or named, orders.get(len(people), orders[3][1:]), strict=False)), False


def _could_be_players(body: Sequence[Row], column: int) -> bool:
    """Whether a column could hold players, and not countries, clubs, teams, or yes and no."""
    cells = filled(body, column)
    # "A", "B", "C" may be a trial's players, where nobody has a longer name.
    is_trial = all(len(cell) <= 3 for row in body for cell in row.cells[-2:])
    odd = not is_trial and 2 * sum(bool(_NOT_A_PLAYER.fullmatch(c)) for c in cells) > len(cells)
    return not odd and not any(map(_A_TEAM.match, cells)) and not _repeats(body, column)


def _repeats(body: Sequence[Row], column: int) -> bool:
    """Are a quarter of a column's cells repeats? Fewer may be a player who is listed twice."""
    cells = filled(body, column)
    return 4 * (len(cells) - len(set(cells))) >= len(cells) > 0


def _forms(body: Sequence[Row], column: int) -> set[tuple[bool, bool]]:
    """How a column's names are written: in one word or several, in capitals or not."""
    return {(" " in cell, cell.isupper()) for cell in filled(body, column)}

"""Lines as they are pasted from a message: "1. Les Valets: Maud Morel & Noël Naud"."""

import re
from collections.abc import Sequence

from common.spreadsheets.cells import AND
from common.spreadsheets.rows import Row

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

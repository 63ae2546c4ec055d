"""Rows of `date,a1,a2,b1,b2,score_a,score_b`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import chain, islice
from operator import itemgetter
from typing import NamedTuple

from common.names import clean_name, name_key
from common.spreadsheets import Header, Row, SpreadsheetError, find_header, gettext_noop
from common.spreadsheets.headers import HEADER_SEARCH_ROWS, TOO_MANY_ROWS
from ratings.algorithms import Side
from ratings.importing.dates import read_dates

COLUMNS = {
    "date": ("day", "played", "jour"),
    "a1": ("player a1", "joueur a1"),
    "a2": ("player a2", "joueur a2"),
    "b1": ("player b1", "joueur b1"),
    "b2": ("player b2", "joueur b2"),
    "score_a": ("a score", "points a"),
    "score_b": ("b score", "points b"),
}
# Three digits after the mark could as well be thousands.
_SCORE = re.compile(r"\d{1,9}([.,]\d{1,2})?")

# A row's number, sides and scores.
Scored = tuple[int, Side, Side, float, float]


class Played(NamedTuple):
    line: int
    date: datetime
    a: Side
    b: Side
    score_a: float
    score_b: float


@dataclass(frozen=True)
class Results:
    names: list[str]
    """Each player's first spelling; a `Side` holds places in this list."""
    dates: list[tuple[datetime, list[Scored]]]
    """Oldest first, each with its matches in the file's order."""

    @cached_property
    def matches(self) -> list[Played]:
        return [Played(row[0], date, *row[1:]) for date, rows in self.dates for row in rows]


def read_results(
    table: Iterable[Row], date_order: str | None = None, max_rows: int | None = None
) -> Results:
    """Checks every row of a table, and raises `SpreadsheetError` for a bad one.

    A long file repeats its dates, names and scores, so each distinct text is read once.
    """
    header, heading, rows = _find_body(iter(table))
    pick = itemgetter(*(header.columns[name] for name in COLUMNS))
    width = max(header.columns.values()) + 1
    players, scores = _Players(), _Scores()
    by_text: defaultdict[str, list[Scored]] = defaultdict(list)
    for line, cells in rows:
        if cells == heading:
            continue
        date, a1, a2, b1, b2, for_a, for_b = pick(
            cells if len(cells) >= width else cells + [""] * width
        )
        try:
            p, q, r, s = players[a1], players[a2], players[b1], players[b2]
            score_a, score_b = scores[for_a], scores[for_b]
        except SpreadsheetError as error:
            error.row = line
            raise
        a, b = (p, q) if p < q else (q, p), (r, s) if r < s else (s, r)
        if p in b or q in b:
            message = gettext_noop("%(name)s plays on both sides.")
            raise SpreadsheetError(message, row=line, name=players.names[p if p in b else q])
        if score_a == score_b:
            message = gettext_noop("The score is a draw, %(score)s all. A match needs a winner.")
            raise SpreadsheetError(message, row=line, score=for_a)
        by_text[date].append((line, a, b, score_a, score_b))
    if not by_text:
        raise SpreadsheetError(gettext_noop("The file holds no results."))
    if max_rows is not None and sum(map(len, by_text.values())) > max_rows:
        raise SpreadsheetError(TOO_MANY_ROWS, limit=max_rows)

    dates = read_dates({text: rows[0][0] for text, rows in by_text.items()}, date_order)
    by_date: defaultdict[datetime, list[Scored]] = defaultdict(list)
    for text, matches in by_text.items():
        by_date[dates[text]] += matches
    return Results(players.names, [(date, sorted(by_date[date])) for date in sorted(by_date)])


def _find_body(rows: Iterator[Row]) -> tuple[Header, list[str] | None, Iterator[Row]]:
    """The header, its cells, and the rows below it."""
    top = list(islice(rows, HEADER_SEARCH_ROWS))
    if not top:
        raise SpreadsheetError(gettext_noop("The file is empty."))
    if header := find_header(top, COLUMNS, required=COLUMNS):
        return header, top[header.start - 1].cells, chain(top[header.start :], rows)
    # Seven columns that end in two numbers can only be meant in the usual order.
    line, cells = top[0]
    if len(cells) != len(COLUMNS) or not all(map(_SCORE.fullmatch, cells[-2:])):
        message = gettext_noop("The first row must name the columns: %(columns)s.")
        raise SpreadsheetError(message, row=line, columns=", ".join(COLUMNS))
    return Header({name: n for n, name in enumerate(COLUMNS)}, 0), None, chain(top, rows)


class _Players(dict[str, int]):
    """Each spelling's place in `names`."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self._by_key: dict[str, int] = {}

    def __missing__(self, text: str) -> int:
        key = name_key(text)
        if not key:
            raise SpreadsheetError(gettext_noop("A player's name is missing."))
        if key not in self._by_key:
            self._by_key[key] = len(self.names)
            self.names.append(clean_name(text))
        self[text] = self._by_key[key]
        return self[text]


class _Scores(dict[str, float]):
    def __missing__(self, text: str) -> float:
        if not text:
            raise SpreadsheetError(gettext_noop("A score is missing."))
        if not _SCORE.fullmatch(text):
            message = gettext_noop("“%(text)s” is not a score. Write a number, 0 or more.")
            raise SpreadsheetError(message, text=text[:40])
        self[text] = float(text.replace(",", "."))
        return self[text]

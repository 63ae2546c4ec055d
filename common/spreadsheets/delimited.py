"""Rows of text separated by tabs, semicolons or commas."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice, repeat

from common.spreadsheets.errors import TableError, gettext_noop
from common.spreadsheets.rows import Row

# In order of trust: a comma is the likeliest to be part of a name or a number.
SEPARATORS = "\t;,"

_QUOTED = re.compile(r'"[^"]*"')
_EXCEL_HINT = re.compile(r'"?sep=([^\r\n"])"?[\r\n]', re.IGNORECASE)
_GUARDED = re.compile(r"^'(?=[=+\-@])")
_SPACES = " \t\v\f\x1c\x1d\x1e\x1f"
_new_row = tuple.__new__


def delimited_rows(text: str, separator: str | None) -> Iterator[Row]:
    text = text.replace("\ufeff", "").rstrip("\x1a")
    lines = io.StringIO(text, newline=None).readlines()
    if hint := _EXCEL_HINT.match(text):
        lines[0] = "\n"
        separator = separator or hint[1]
    # `write_csv` puts an apostrophe before what a spreadsheet would take for a formula.
    guarded = re.search(r"'[=+\-@]", text)
    separator = separator or _separator(lines)
    if guarded or '"' in text or max(map(len, lines), default=0) > csv.field_size_limit():
        return _rows(_records(lines, separator), bool(guarded))
    # With nothing quoted a line is a row, and this is twice as quick.
    padded = not text.isascii() or any(space in text for space in _SPACES)
    cells: Iterator[list[str]]
    cells = map(str.split, map(str.rstrip, lines, repeat("\n")), repeat(separator))
    if padded:
        cells = map(list, map(map, repeat(str.strip), cells))
    return (_new_row(Row, row) for row in enumerate(cells, 1) if any(row[1]))


def _rows(records: Iterator[tuple[int, list[str]]], guarded: bool) -> Iterator[Row]:
    for line, record in records:
        cells = list(map(str.strip, record))
        if any(cells):
            yield Row(line, [_GUARDED.sub("", cell) for cell in cells] if guarded else cells)


def _separator(lines: list[str]) -> str:
    sample = _QUOTED.sub("x", "".join(islice(filter(str.strip, lines), 200))).split("\n")
    counts = {mark: sum(mark in line.strip("\t ") for line in sample) for mark in SEPARATORS}
    return next(mark for mark in SEPARATORS if counts[mark] >= 0.6 * max(counts.values()))


def _records(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each record with the number of its first line."""
    done = 0
    while done < len(lines):
        start = done
        rest = map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for record in reader:
                yield done + 1, record
                done = start + reader.line_num
        except csv.Error:
            yield done + 1, _typed_by_hand(lines[done], separator, done + 1)
            done += 1


def _typed_by_hand(line: str, separator: str, number: int) -> list[str]:
    """Forgives text after a closing quote, but not a quote that would swallow the next rows."""
    if line.count('"') % 2:
        raise TableError(gettext_noop("A quotation mark is opened and never closed."), row=number)
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        raise TableError(gettext_noop("A cell is too long."), row=number) from None

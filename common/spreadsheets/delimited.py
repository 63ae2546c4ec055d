"""Rows of text separated by tabs, semicolons or commas."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

import chardet

from common.spreadsheets.errors import NOT_A_SPREADSHEET, SpreadsheetError, gettext_noop
from common.spreadsheets.rows import Row

# What Excel writes as "CSV", "CSV (Macintosh)" and "CSV (MS-DOS)".
CODE_PAGES = ("cp1252", "mac-roman", "cp850")
ENCODINGS = (
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    *CODE_PAGES,
)
# In order of trust: a comma is the likeliest to be part of a name or a number.
SEPARATORS = "\t;,"

_QUOTED = re.compile(r'"[^"]*"')
_EXCEL_HINT = re.compile(r'"?sep=([^\r\n"])"?[\r\n]', re.IGNORECASE)
_MARKUP = re.compile(r"\{\\rtf|<\?xml|<!doctype|<html", re.IGNORECASE)
# `write_csv` puts an apostrophe before what a spreadsheet would take for a formula.
_GUARD = re.compile(r"'(?=[=+\-@])")


def encoding_of(data: bytes) -> str:
    """The encoding of a text file, by Python's name for it."""
    found = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1)
    if found["encoding"] is None:
        raise SpreadsheetError(NOT_A_SPREADSHEET)
    return codecs.lookup(found["encoding"]).name


def delimited_rows(text: str, separator: str | None = None) -> Iterator[Row]:
    """The rows that hold something, each numbered by the line on which it starts."""
    text = text.replace("\ufeff", "")
    if _MARKUP.match(text):
        raise SpreadsheetError(NOT_A_SPREADSHEET)
    lines = io.StringIO(text, newline=None).readlines()
    if hint := _EXCEL_HINT.match(text):
        lines[0] = "\n"
        separator = separator or hint[1]
    guarded = _GUARD.search(text)
    separator = separator or _separator(lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for record in reader:
            if reader.line_num > line:
                _check_quotes(lines[line - 1 : reader.line_num], separator, line)
            cells = list(map(str.strip, record))
            if guarded:
                cells = [cell[1:] if _GUARD.match(cell) else cell for cell in cells]
            if any(cells):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error:
        raise SpreadsheetError(gettext_noop("A cell is too long."), row=line) from None


def _separator(lines: list[str]) -> str:
    """The most trusted mark that most lines hold.

    `csv.Sniffer` wants it equally often on nine lines in ten, and so gives up on a short list
    with a title, or with one row that is not filled to the end.
    """
    sample = _QUOTED.sub("x", "".join(islice(filter(str.strip, lines), 200))).split("\n")
    counts = {mark: sum(mark in line.strip("\t ") for line in sample) for mark in SEPARATORS}
    return next(mark for mark in SEPARATORS if counts[mark] >= 0.6 * max(counts.values()))


def _check_quotes(lines: list[str], separator: str, number: int) -> None:
    """Refuses a record of several lines that is only a stray quote swallowing the next rows."""
    try:
        list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        message = gettext_noop("A quotation mark is opened and never closed.")
        raise SpreadsheetError(message, row=number) from None

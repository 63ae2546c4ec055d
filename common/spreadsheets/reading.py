"""From a file's bytes, or pasted text, to rows."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

import chardet

from common.spreadsheets.rows import (
    HEADER_SEARCH_ROWS,
    MAX_COLUMNS,
    NOT_A_SPREADSHEET,
    TOO_MANY_ROWS,
    Row,
    Spreadsheet,
    SpreadsheetError,
    gettext_noop,
)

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

MAX_BYTES = 2 * 1024 * 1024
MAX_ROWS = 5000
EMPTY = gettext_noop("The file is empty.")

# How a zip archive (.xlsx, .ods) and a compound file (.xls) begin.
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_spreadsheet(
    source: bytes | str,
    *,
    max_bytes: int | None = MAX_BYTES,
    max_rows: int | None = MAX_ROWS,
    separator: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Spreadsheet:
    """Reads a CSV file, a workbook or pasted text, with its title and header, without blank rows.

    The kind of file, its encoding and its separator are told from the content. `None` lifts a
    limit. `max_rows` leaves room for a header: whoever finds the data applies it exactly.
    """
    size = len(source.encode(errors="replace") if isinstance(source, str) else source)
    if max_bytes is not None and size > max_bytes:
        raise SpreadsheetError(
            gettext_noop("The file is larger than %(limit)s MB. Split it into smaller files."),
            limit=f"{max_bytes / 1024 / 1024:g}",
        )
    too_many = None if max_rows is None else max_rows + HEADER_SEARCH_ROWS + 1
    if isinstance(source, bytes) and source.startswith(_WORKBOOKS):
        # Imported here so that a CSV file need not wait for psutil.
        from common.spreadsheets.workbook import read_workbook

        read = read_workbook(source, max_bytes, too_many, sheet)
    else:
        if isinstance(source, bytes):
            source, encoding = _decoded(source, encoding)
        rows = list(islice(_delimited_rows(source, separator), too_many))
        read = Spreadsheet(rows, encoding=encoding)
        for row in read.rows:
            del row.cells[MAX_COLUMNS:]
    if len(read.rows) == too_many:
        raise SpreadsheetError(TOO_MANY_ROWS, limit=max_rows)
    if not read.rows:
        raise SpreadsheetError(EMPTY)
    return read


def iter_rows(data: bytes, sheet: str | None = None, encoding: str | None = None) -> Iterator[Row]:
    """The rows of a file of any size. Those of a CSV file come one at a time."""
    if data.startswith(_WORKBOOKS):
        return iter(read_spreadsheet(data, max_bytes=None, max_rows=None, sheet=sheet).rows)
    return _delimited_rows(_decoded(data, encoding)[0])


def _decoded(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text and its encoding. A byte that fits no character becomes U+FFFD."""
    # MS-DOS ends a file with this byte.
    data = data.removesuffix(b"\x1a")
    encoding = encoding or _encoding_of(data)
    return data.decode(encoding, "replace"), encoding


def _encoding_of(data: bytes) -> str:
    """The encoding of a text file, by Python's name for it."""
    found = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1)
    if found["encoding"] is None:
        raise SpreadsheetError(NOT_A_SPREADSHEET)
    return codecs.lookup(found["encoding"]).name


def _delimited_rows(text: str, separator: str | None = None) -> Iterator[Row]:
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

"""From a file's bytes, or pasted text, to rows."""

from collections.abc import Iterator
from itertools import islice

from common.spreadsheets.delimited import delimited_rows, encoding_of
from common.spreadsheets.errors import TOO_MANY_ROWS, SpreadsheetError, gettext_noop
from common.spreadsheets.rows import HEADER_SEARCH_ROWS, MAX_COLUMNS, Row, Spreadsheet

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
        rows = list(islice(delimited_rows(source, separator), too_many))
        read = Spreadsheet(rows, encoding=encoding)
        for row in read.rows:
            del row.cells[MAX_COLUMNS:]
    if len(read.rows) == too_many:
        raise SpreadsheetError(TOO_MANY_ROWS, limit=max_rows)
    if not read.rows:
        raise SpreadsheetError(EMPTY)
    return read


def read_rows(
    source: bytes | str,
    *,
    max_bytes: int | None = MAX_BYTES,
    max_rows: int | None = MAX_ROWS,
    separator: str | None = None,
) -> list[Row]:
    """The rows of `read_spreadsheet`."""
    read = read_spreadsheet(source, max_bytes=max_bytes, max_rows=max_rows, separator=separator)
    return read.rows


def iter_rows(data: bytes, sheet: str | None = None, encoding: str | None = None) -> Iterator[Row]:
    """The rows of a file of any size. Those of a CSV file come one at a time."""
    if data.startswith(_WORKBOOKS):
        return iter(read_spreadsheet(data, max_bytes=None, max_rows=None, sheet=sheet).rows)
    return delimited_rows(_decoded(data, encoding)[0])


def _decoded(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text and its encoding. A byte that fits no character becomes U+FFFD."""
    # MS-DOS ends a file with this byte.
    data = data.removesuffix(b"\x1a")
    encoding = encoding or encoding_of(data)
    return data.decode(encoding, "replace"), encoding

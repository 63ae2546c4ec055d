"""From a file's bytes, or pasted text, to rows."""

from collections.abc import Iterator
from itertools import islice

from common.spreadsheets.decoding import decode
from common.spreadsheets.delimited import delimited_rows
from common.spreadsheets.errors import TableError, gettext_noop
from common.spreadsheets.headers import HEADER_SEARCH_ROWS, TOO_MANY_ROWS
from common.spreadsheets.rows import Row

MAX_BYTES = 2 * 1024 * 1024
MAX_ROWS = 5000
# A workbook of names unpacks to about ten times its size.
UNPACKED_RATIO = 12

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def read_table(
    source: bytes | str,
    *,
    max_bytes: int | None = MAX_BYTES,
    max_rows: int | None = MAX_ROWS,
    separator: str | None = None,
) -> list[Row]:
    """The rows of a CSV, an XLSX workbook or pasted text, with title and header, without blanks.

    The kind of file, its encoding and its separator are told from the content. `None` lifts a
    limit. `max_rows` is applied exactly by `Header.body`, which knows where the data begins.
    """
    size = len(source.encode(errors="replace") if isinstance(source, str) else source)
    if max_bytes is not None and size > max_bytes:
        raise TableError(
            gettext_noop("The file is larger than %(limit)s MB. Split it into smaller files."),
            limit=f"{max_bytes / 1024 / 1024:g}",
        )
    most = None if max_rows is None else max_rows + HEADER_SEARCH_ROWS
    rows = list(
        islice(iter_table(source, max_bytes, separator), None if most is None else most + 1)
    )
    if most is not None and len(rows) > most:
        raise TableError(TOO_MANY_ROWS, limit=max_rows)
    if not rows:
        raise TableError(gettext_noop("The file is empty."))
    return rows


def iter_table(
    source: bytes | str, max_bytes: int | None = None, separator: str | None = None
) -> Iterator[Row]:
    """The same rows one at a time, for a file that is too long to hold them all."""
    if isinstance(source, str):
        return delimited_rows(source, separator)
    if source.startswith(b"PK\x03\x04"):
        # openpyxl takes a third of a second to import, which a CSV need not wait for.
        from common.spreadsheets.workbook import workbook_rows

        return workbook_rows(source, None if max_bytes is None else max_bytes * UNPACKED_RATIO)
    if source.startswith(_OLD_EXCEL):
        raise TableError(
            gettext_noop(
                "This is an old Excel file (.xls) or one with a password. "
                "Save it as .xlsx or .csv, without a password."
            )
        )
    return delimited_rows(decode(source), separator)

"""Finding the header row under a title, and which column is which."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from common.names import search_key
from common.spreadsheets.errors import TOO_MANY_ROWS, SpreadsheetError, gettext_noop
from common.spreadsheets.rows import Row

HEADER_SEARCH_ROWS = 20
COLUMN_TWICE = gettext_noop("The columns “%(first)s” and “%(second)s” mean the same. Keep one.")


@dataclass(frozen=True)
class Header:
    """`columns` gives each field's column; the data begins at `rows[start]`."""

    columns: Mapping[str, int]
    start: int

    def body(self, rows: Sequence[Row], max_rows: int | None = None) -> list[Row]:
        """The rows of data, without the header where a long list repeats it."""
        heading = rows[self.start - 1].cells if self.start else None
        body = [row for row in rows[self.start :] if row.cells != heading]
        if max_rows is not None and len(body) > max_rows:
            raise SpreadsheetError(TOO_MANY_ROWS, limit=max_rows)
        return body


def header_key(text: str) -> str:
    """Equal for `Équipe n° 1`, `EQUIPE_N1` and `equipe n1`."""
    return search_key(text[:200]).replace(" ", "")


def find_header(
    rows: Sequence[Row], aliases: Mapping[str, Iterable[str]], required: Collection[str] = ()
) -> Header | None:
    """The row near the top that names the most fields, or `None` if there is no header.

    `aliases` lists the other headings of each field. Unknown columns are ignored. A header that
    lacks a `required` field, or names one twice, is refused.
    """
    fields = {header_key(name): f for f, names in aliases.items() for name in (f, *names)}
    best: list[tuple[str, int]] = []
    start = 0
    for index, row in enumerate(rows[:HEADER_SEARCH_ROWS]):
        keys = map(header_key, row.cells[:1000])
        found = [(fields[key], column) for column, key in enumerate(keys) if key in fields]
        if len(dict(found)) > len(dict(best)):
            best, start = found, index + 1
    if len(best) < min(2, len(aliases)):
        return None
    row = rows[start - 1]
    columns: dict[str, int] = {}
    for field, column in best:
        if field in columns:
            first, second = row.cells[columns[field]], row.cells[column]
            raise SpreadsheetError(COLUMN_TWICE, row=row.line, first=first, second=second)
        columns[field] = column
    if missing := [field for field in required if field not in columns]:
        raise SpreadsheetError(
            gettext_noop("The header lacks these columns: %(columns)s."),
            row=row.line,
            columns=", ".join(missing),
        )
    return Header(columns, start)

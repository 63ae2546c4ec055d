"""Which column of a list holds what, and where its data starts."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from common.names import search_key
from common.spreadsheets.rows import Row, SpreadsheetError, gettext_noop

IGNORE = "ignore"
COLUMN_TWICE = gettext_noop("The columns “%(first)s” and “%(second)s” mean the same. Keep one.")


@dataclass(frozen=True)
class Layout:
    """A role for each column, and the number of rows before the data, blank ones included.

    A layout that we worked out has a `doubt` when it must be confirmed before it is used.
    """

    columns: tuple[str, ...]
    skip_rows: int
    doubt: SpreadsheetError | None = field(default=None, compare=False)

    @classmethod
    def of(
        cls,
        roles: dict[int, str],
        rows: Sequence[Row],
        start: int,
        doubt: SpreadsheetError | None = None,
    ) -> "Layout":
        """The layout in which only these columns have roles, and the data is `rows[start:]`."""
        columns = tuple(roles.get(column, IGNORE) for column in range(width_of(rows)))
        return cls(columns, rows[start].line - 1 if start < len(rows) else rows[-1].line, doubt)

    def place(self, role: str) -> int | None:
        return self.columns.index(role) if role in self.columns else None

    def places(self, *roles: str) -> list[int]:
        """The columns of those of the roles that are in use."""
        return [self.columns.index(role) for role in roles if role in self.columns]

    def header(self, rows: Sequence[Row]) -> Row | None:
        """The last row before the data."""
        start = rows_before(rows, self.skip_rows)
        return rows[start - 1] if start else None

    def body(self, rows: Sequence[Row]) -> Sequence[Row]:
        return rows[rows_before(rows, self.skip_rows) :]

    def left_out(self, rows: Sequence[Row]) -> list[int]:
        """The columns that hold something and have no role."""
        filled = {place for row in self.body(rows) for place, cell in enumerate(row.cells) if cell}
        used = {place for place, role in enumerate(self.columns) if role != IGNORE}
        return sorted(filled - used)


def width_of(rows: Sequence[Row]) -> int:
    return max(len(row.cells) for row in rows)


def rows_before(rows: Sequence[Row], skip_rows: int) -> int:
    """How many of the rows come before the data. Blank ones are not among them."""
    return next((index for index, row in enumerate(rows) if row.line > skip_rows), len(rows))


def checked_roles(given: Sequence[str], roles: Collection[str], width: int) -> tuple[str, ...]:
    """Check the roles chosen for a file of `width` columns. Columns past the last are ignored."""
    for place, role in enumerate(given):
        if role == IGNORE:
            continue
        if role not in roles:
            message = gettext_noop("“%(role)s” is not a role. The roles are: %(roles)s.")
            raise SpreadsheetError(message, role=role[:40], roles=", ".join([*roles, IGNORE]))
        if place >= width:
            message = gettext_noop("Column %(number)s has a role, but the file has no such column.")
            raise SpreadsheetError(message, number=place + 1)
    return (*given[:width], *[IGNORE] * (width - len(given)))


def check_no_role_twice(layout: Layout) -> None:
    for place, role in enumerate(layout.columns):
        if role != IGNORE and (first := layout.columns.index(role)) < place:
            message = gettext_noop("Columns %(first)s and %(second)s have the same role.")
            raise SpreadsheetError(message, first=first + 1, second=place + 1)


def header_key(text: str) -> str:
    """A heading as it is compared: the same for `Équipe n° 1`, `EQUIPE_N1` and `equipe n1`."""
    return search_key(text[:200]).replace(" ", "")

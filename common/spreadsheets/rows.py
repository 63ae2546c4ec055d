"""What is read from a spreadsheet, and what can be wrong with one."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

# Columns further right are not read.
MAX_COLUMNS = 200
LAST_LINE = 10_000_000
# How far down a title may push the header.
HEADER_SEARCH_ROWS = 20


class Row(NamedTuple):
    """A row that holds something: its number as its author sees it, and its trimmed cells."""

    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        """The text in a column; empty where the row is too short, or there is no such column."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Spreadsheet:
    """A file's rows, with a workbook's sheets and the one that was read, or a text's encoding."""

    rows: list[Row]
    sheets: Sequence[str] = ()
    sheet: str | None = None
    encoding: str | None = None
    # The numbers of the rows that a workbook does not show.
    hidden: Collection[int] = ()


def gettext_noop(message: str) -> str:
    """Marks a message for the catalogue. Django's function of this name needs its settings."""
    return message


_IN_ROW = gettext_noop("Row %(row)s: %(problem)s")

NOT_A_SPREADSHEET = gettext_noop("This file cannot be read as a list. Save it as .xlsx or .csv.")

HIDDEN_ROW = gettext_noop("This row is hidden in the workbook. If it should count, show it.")

TOO_MANY_ROWS = gettext_noop("The file has more than %(limit)s rows. Split it into smaller files.")


class SpreadsheetError(Exception):
    """A refusal of a file or of one of its rows, or a question or a remark about it.

    `SpreadsheetError(gettext_noop("%(name)s is missing."), row=4, name="Bo")`
    """

    # The option that would settle it, where there is one.
    choice: str | None = None

    def __init__(self, message: str, /, *, row: int | None = None, **values: object) -> None:
        super().__init__(message)
        self.message = message
        self.row = row
        self.values = values

    def problem(self, translate: Callable[[str], str]) -> str:
        """The message without its row."""
        return translate(self.message) % self.values

    def worded(self, translate: Callable[[str], str]) -> str:
        """The whole message, with its row. Pages pass Django's `gettext`."""
        problem = self.problem(translate)
        if self.row is None:
            return problem
        return translate(_IN_ROW) % {"row": self.row, "problem": problem}

    def __str__(self) -> str:
        return self.worded(gettext_noop)


class BadRows(SpreadsheetError):
    """Rows that cannot be used, which may be left out by choice. It reads as the first of them."""

    def __init__(self, problems: list[SpreadsheetError]) -> None:
        super().__init__(problems[0].message, row=problems[0].row, **problems[0].values)
        self.problems = problems

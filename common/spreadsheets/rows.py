"""What is read from a file."""

from collections.abc import Sequence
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

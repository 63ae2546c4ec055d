from typing import NamedTuple


class Row(NamedTuple):
    """A row that holds something: its number as its author sees it, and its trimmed cells."""

    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        """The text in a column; empty where the row is too short, or there is no such column."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""

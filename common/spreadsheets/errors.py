"""What is wrong with a spreadsheet, in English for the command line and translatable for pages."""

from collections.abc import Callable


def gettext_noop(message: str) -> str:
    """Marks a message for the catalogue. Django's function of this name needs its settings."""
    return message


_IN_ROW = gettext_noop("Row %(row)s: %(problem)s")
NOT_A_SPREADSHEET = gettext_noop("This file cannot be read as a list. Save it as .xlsx or .csv.")
TOO_MANY_ROWS = gettext_noop("The file has more than %(limit)s rows. Split it into smaller files.")


class SpreadsheetError(Exception):
    """A refusal of a file, or of one of its rows.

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

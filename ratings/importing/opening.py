"""Opening a file of past results for a club. Unlike the rest of this package, it needs Django."""

from datetime import date

from clubs.lists.opening import Chosen, ListKind, OpenList, open_list
from clubs.models import Club
from common.spreadsheets import Spreadsheet, read_spreadsheet
from ratings.importing.columns import guess_layout
from ratings.importing.results import Results, read_results
from ratings.importing.roles import ROLES

MAX_RESULTS = 30_000


def open_history(club: Club, source: bytes, chosen: Chosen, field: str = "file") -> OpenList:
    return open_list(club, ListKind("results", ROLES, _read, guess_layout), source, chosen, field)


def results_in(
    opened: OpenList, date_order: str | None, day: date | None, leave_out: bool
) -> Results:
    return read_results(
        opened.rows, date_order, MAX_RESULTS, layout=opened.layout, day=day, leave_out=leave_out
    )


def _read(source: bytes | str, sheet: str | None, encoding: str | None) -> Spreadsheet:
    return read_spreadsheet(source, max_rows=MAX_RESULTS, sheet=sheet, encoding=encoding)

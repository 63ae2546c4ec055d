"""What `clubs/lists/columns.html` shows: a list's first rows, with a role above each column."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from clubs.lists.forms import ENCODING_LABELS, ListForm
from clubs.lists.opening import OpenList
from common.spreadsheets import IGNORE, BadRows, SpreadsheetError
from common.spreadsheets.layout import rows_before

ROWS_ABOVE_THE_DATA = 20
ROWS_OF_DATA = 5
PROBLEMS_SHOWN = 200


@dataclass(frozen=True)
class GridRow:
    line: int
    # What `skip_rows` becomes when the data starts here.
    skip_rows: int
    is_start: bool
    is_skipped: bool
    # Each cell's text, and whether its column is left out.
    cells: list[tuple[str, bool]]


def grid_context(
    form: ListForm,
    opened: OpenList,
    error: SpreadsheetError | None,
    left_out: Sequence[SpreadsheetError],
) -> dict[str, Any]:
    """The template context of a list's preview.

    `error` is why the list gives nothing as it is read; `left_out` are rows not counted.
    """
    problems = error.problems if isinstance(error, BadRows) else left_out
    encoding = opened.spreadsheet.encoding
    return {
        **form.carried(opened),
        "form": form,
        "opened": opened,
        "doubt": opened.doubt and opened.doubt.worded(_),
        "error": error.worded(_) if error and not isinstance(error, BadRows) else None,
        "is_changed": "confirm" in form.data and not form.is_confirmed(opened),
        "roles": [
            (IGNORE, _("Leave out")),
            *((r, _(text)) for r, text in opened.kind.roles.items()),
        ],
        "grid": _grid(opened),
        "encodings": ENCODING_LABELS if encoding in ENCODING_LABELS else None,
        "columns_left_out": [
            heading or _("Column %(number)s") % {"number": place + 1}
            for place, heading in opened.columns_left_out()
        ],
        "rows_refuse": isinstance(error, BadRows),
        "problem_count": len(problems),
        "problems": [problem.worded(_) for problem in problems[:PROBLEMS_SHOWN]],
        "noindex": True,
    }


def _grid(opened: OpenList) -> list[GridRow]:
    start = rows_before(opened.rows, opened.layout.skip_rows)
    first = max(0, start - ROWS_ABOVE_THE_DATA)
    return [
        GridRow(
            row.line,
            opened.layout.skip_rows if index == start else row.line - 1,
            index == start,
            index < start,
            [(row.cell(n)[:60], role == IGNORE) for n, role in enumerate(opened.layout.columns)],
        )
        for index, row in enumerate(opened.rows[first : start + ROWS_OF_DATA], first)
    ]

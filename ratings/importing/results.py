"""From the rows of a file to its matches, and to their ratings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import cached_property
from itertools import chain, dropwhile, islice
from typing import NamedTuple

from common.spreadsheets.layout import Layout
from common.spreadsheets.reading import EMPTY
from common.spreadsheets.rows import TOO_MANY_ROWS, BadRows, Row, SpreadsheetError, gettext_noop
from ratings.algorithms.rater import Rater
from ratings.algorithms.results import USUAL_TARGET, Side, score_margin
from ratings.importing.columns import SAMPLE, guess_layout
from ratings.importing.dates import FIRST_YEAR, read_dates
from ratings.importing.rows import NotPlayed, Players, RowReader

# A row's number, sides and scores, and whether side a won.
Scored = tuple[int, Side, Side, float, float, bool]


class ListedMatch(NamedTuple):
    """A match as a row of the file gives it."""

    line: int
    date: datetime
    a: Side
    b: Side
    score_a: float
    score_b: float
    a_won: bool


@dataclass(frozen=True)
class Results:
    names: list[str]
    """Each player's first spelling; a `Side` holds places in this list."""
    dates: list[tuple[datetime, list[Scored]]]
    """Oldest first, each with its matches in the file's order."""
    left_out: Sequence[SpreadsheetError] = ()
    """Why each row that was left out cannot count."""
    is_dated: bool = True
    """False where the file has no dates, and all its matches were given one."""

    @cached_property
    def matches(self) -> list[ListedMatch]:
        return [ListedMatch(row[0], date, *row[1:]) for date, rows in self.dates for row in rows]


class DateNeeded(SpreadsheetError):
    """The file has no column of dates, and no day was given for its matches."""

    choice = "date"


def top_of(rows: Iterable[Row]) -> tuple[list[Row], Iterator[Row]]:
    """Enough of the first rows to tell a layout, and all the rows again."""
    rest = iter(rows)
    top = list(islice(rest, SAMPLE))
    if not top:
        raise SpreadsheetError(EMPTY)
    return top, chain(top, rest)


def read_results(
    rows: Iterable[Row],
    date_order: str | None = None,
    max_rows: int | None = None,
    *,
    layout: Layout | None = None,
    day: date | None = None,
    leave_out: bool = False,
) -> Results:
    """The matches that a layout gives or, without one, those of a file whose reading is clear.

    Rows that cannot count raise `BadRows`, unless they are to be left out. `day` dates the
    matches of a file that has no dates.
    """
    top, rows = top_of(rows)
    layout = layout or guess_layout(top)
    if layout.doubt:
        raise layout.doubt
    header, skip_rows = layout.header(top), layout.skip_rows
    reader, players = RowReader(layout, header), Players()
    body = dropwhile(lambda row: row.line <= skip_rows, rows)
    by_text, problems = _matches_by_date_text(body, layout, header, reader, players)
    if max_rows is not None and sum(map(len, by_text.values())) + len(problems) > max_rows:
        raise SpreadsheetError(TOO_MANY_ROWS, limit=max_rows)

    is_dated = "date" in layout.columns
    if is_dated:
        dates = read_dates({text: each[0][0] for text, each in by_text.items()}, date_order)
    elif day and day.year >= FIRST_YEAR:
        dates = {"": datetime.combine(day, time())}
    else:
        raise DateNeeded(gettext_noop("The file has no dates. Give the day of its matches."))
    by_date: defaultdict[datetime, list[Scored]] = defaultdict(list)
    for text, matches in by_text.items():
        if text in dates:
            by_date[dates[text]] += matches
        else:
            problems += (_not_a_date(text, match[0]) for match in matches)

    problems.sort(key=lambda problem: problem.row or 0)
    is_expected = reader.is_our_export and all(isinstance(p, NotPlayed) for p in problems)
    if problems and not (by_date and (leave_out or is_expected)):
        raise BadRows(problems)
    if not by_date:
        raise SpreadsheetError(gettext_noop("The file holds no results."))
    in_order = [(each, sorted(by_date[each])) for each in sorted(by_date)]
    return Results(players.names, in_order, problems, is_dated)


def _matches_by_date_text(
    body: Iterable[Row], layout: Layout, header: Row | None, reader: RowReader, players: Players
) -> tuple[dict[str, list[Scored]], list[SpreadsheetError]]:
    """The rows that count, grouped so that each date is read once, and the others' problems."""
    by_text: defaultdict[str, list[Scored]] = defaultdict(list)
    problems = []
    width, date_column = len(layout.columns), layout.place("date")
    outcome, names = reader.outcome, reader.names
    for line, given in body:
        cells = given if len(given) >= width else given + [""] * (width - len(given))
        try:
            score_a, score_b, a_won = outcome(cells)
            a1, a2, b1, b2 = names(cells)
            p, q, r, s = players[a1], players[a2], players[b1], players[b2]
            a, b = (p, q) if p < q else (q, p), (r, s) if r < s else (s, r)
            if p in b or q in b:
                message = gettext_noop("%(name)s plays on both sides.")
                raise SpreadsheetError(message, name=players.names[p if p in b else q])
        except SpreadsheetError as problem:
            # A long file may repeat its header on each page.
            if not header or given != header.cells:
                problem.row = line
                problems.append(problem.with_traceback(None))
        else:
            text = "" if date_column is None else cells[date_column]
            by_text[text].append((line, a, b, score_a, score_b, a_won))
    return by_text, problems


def _not_a_date(text: str, row: int) -> SpreadsheetError:
    if not text:
        return SpreadsheetError(gettext_noop("The date is missing."), row=row)
    message = gettext_noop("“%(text)s” is not a date. Write it like 2024-03-31.")
    return SpreadsheetError(message, row=row, text=text[:40])


def rate_results(results: Results) -> tuple[Rater, list[float]]:
    """The final state, and for each row, in the file's order, side a's chance beforehand."""
    rater = Rater()
    rate = rater.rate
    by_line = [0.0] * (max(rows[-1][0] for _, rows in results.dates) + 1)
    for played_on, rows in results.dates:
        day = float(played_on.toordinal())
        for line, a, b, score_a, score_b, a_won in rows:
            if a_won:
                margin = score_margin(score_a, score_b)
                by_line[line] = rate((day, a, b, margin, False, USUAL_TARGET))
            else:
                margin = score_margin(score_b, score_a)
                by_line[line] = 1.0 - rate((day, b, a, margin, False, USUAL_TARGET))
    # No chance is zero, so what is left at zero is a line that holds no match.
    return rater, list(filter(None, by_line))

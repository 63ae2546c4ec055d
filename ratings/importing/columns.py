"""Our best reading of the columns of a file of results, with a doubt wherever it is not clear."""

from collections.abc import Callable, Sequence

from common.spreadsheets.cells import filled, holds_pairs, is_name
from common.spreadsheets.layout import COLUMN_TWICE, Layout, rows_before, width_of
from common.spreadsheets.rows import HEADER_SEARCH_ROWS, Row, SpreadsheetError, gettext_noop
from ratings.importing.dates import is_date
from ratings.importing.headings import USUAL_ORDER, Heading, Trust, read_heading
from ratings.importing.rows import SCORE, is_both_scores

# How many rows at the top of a file are enough to tell its layout.
SAMPLE = 200
UNCLEAR = gettext_noop("It is not clear which columns hold the date, the sides and the score.")

Headings = dict[int, Heading]

_SEATS = ("a1", "a2", "b1", "b2")


def guess_layout(rows: Sequence[Row], skip_rows: int | None = None) -> Layout:
    """Guess what each column holds and, unless `skip_rows` says so, where the data starts."""
    start = _first_row_of_data(rows) if skip_rows is None else rows_before(rows, skip_rows)
    body = rows[start : start + SAMPLE]
    if not start and _is_in_usual_order(rows[0]):
        return Layout.of(dict(enumerate(USUAL_ORDER)), rows, 0)
    header = rows[start - 1] if start else Row(rows[0].line, [])
    headings = _without_unused_victory_points(_headings(header), body)
    places, doubt = _places_by_heading(headings, header)
    is_exact = all(
        role in places and headings[places[role]].trust is Trust.EXACT for role in _SEATS
    )
    named = dict(places)
    needs_no_score = _has_both_sides(places) and _says_who_won(places, headings)
    _fill_by_content(places, body, width_of(rows), needs_no_score)
    is_clear = (
        places == named
        and _has_both_sides(places)
        and (_has_score(places) or _says_who_won(places, headings))
        and (is_exact or _sides_are_in_order(places))
    )
    if not is_clear:
        doubt = doubt or SpreadsheetError(UNCLEAR, row=header.line)
    return Layout.of({column: role for role, column in places.items()}, rows, start, doubt)


def _headings(row: Row) -> Headings:
    read = enumerate(map(read_heading, row.cells))
    return {column: heading for column, heading in read if heading}


def _without_unused_victory_points(headings: Headings, body: Sequence[Row]) -> Headings:
    """Drop the headings of victory points where those columns are unused and points are given.

    That is so in our own export of matches of fixed length, whose points are the score.
    """
    others = {c: h for c, h in headings.items() if h.trust is not Trust.VICTORY_POINTS}
    cells = {cell for column in headings.keys() - others.keys() for cell in filled(body, column)}
    has_points = any(heading.role == "score_a" for heading in others.values())
    return others if has_points and cells <= {"0"} else headings


def _first_row_of_data(rows: Sequence[Row]) -> int:
    """The index of the row under the header or, without one, of the first with a date or score."""
    top = rows[:HEADER_SEARCH_ROWS]
    # Players may be called "A1" or "North", but a header holds neither a date nor a score.
    is_data = [
        len(row.cells) > 2 and any(is_date(cell) or is_both_scores(cell) for cell in row.cells)
        for row in top
    ]
    roles = [{heading.role for heading in _headings(row).values()} for row in top]
    counts = [0 if data else len(found) for data, found in zip(is_data, roles, strict=True)]
    if max(counts) >= 2:
        return counts.index(max(counts)) + 1
    for index, row in enumerate(top):
        if is_data[index] or sum(bool(SCORE.fullmatch(cell)) for cell in row.cells) > 1:
            return index
    return min(1, len(rows) - 1)


def _is_in_usual_order(row: Row) -> bool:
    """Whether a row has seven cells from a date to two numbers, which means the usual order."""
    cells = row.cells
    return len(cells) == 7 and is_date(cells[0]) and all(map(SCORE.fullmatch, cells[-2:]))


def _places_by_heading(
    headings: Headings, header: Row
) -> tuple[dict[str, int], SpreadsheetError | None]:
    """The column of each role that the header names, and a doubt if it names one twice."""
    sides_have_names = any(h.role[0] == "b" and not h.by_outcome for h in headings.values())
    by_role: dict[str, list[int]] = {}
    for column, heading in sorted(headings.items(), key=lambda each: -each[1].trust):
        if not (heading.by_outcome and sides_have_names):
            by_role.setdefault(heading.role, []).append(column)
        elif heading.role == "a":
            # Beside "Team A" and "Team B", "Winner" says which of them won.
            by_role.setdefault("winner", []).append(column)
    for side in "ab":
        # "Winner" beside "Winner's partner" is one player.
        if side in by_role and f"{side}2" in by_role and f"{side}1" not in by_role:
            by_role[f"{side}1"] = by_role.pop(side)
    if "score_a" in by_role and "score_b" in by_role:
        by_role.pop("score", None)
    doubt = None
    for role, (first, *others) in by_role.items():
        is_spare = role == "winner" or (role in "ab" and f"{role}1" in by_role)
        if others and not is_spare and headings[others[0]].trust == headings[first].trust:
            texts = {"first": header.cell(first), "second": header.cell(others[0])}
            doubt = SpreadsheetError(COLUMN_TWICE, row=header.line, **texts)
    places = {role: columns[0] for role, columns in by_role.items()}
    # Beside its players' own columns, a side's name serves only to tell the winner.
    if "winner" not in places and all(seat in places for seat in _SEATS):
        places = {role: column for role, column in places.items() if role not in ("a", "b")}
    return places, doubt


def _has_both_sides(places: dict[str, int]) -> bool:
    return all(side in places or {f"{side}1", f"{side}2"} <= places.keys() for side in "ab")


def _has_score(places: dict[str, int]) -> bool:
    return "score" in places or {"score_a", "score_b"} <= places.keys()


def _says_who_won(places: dict[str, int], headings: Headings) -> bool:
    sides = [
        headings[column]
        for role, column in places.items()
        if role in ("a", "a1") and column in headings
    ]
    return "winner" in places or any(heading.by_outcome for heading in sides)


def _sides_are_in_order(places: dict[str, int]) -> bool:
    """Whether side a's columns all come before side b's.

    They do not in "1A, 1B, 2A, 2B" or in "Blue, Red, Score", where A or red may not be side a.
    """
    columns = [places[seat] for seat in _SEATS if seat in places]
    if len(columns) < 4:
        return places.get("a", places.get("a1", 0)) < places.get("b", places.get("b1", 0))
    return max(columns[:2]) < min(columns[2:])


def _fill_by_content(
    places: dict[str, int], body: Sequence[Row], width: int, needs_no_score: bool
) -> None:
    """Gives the roles that are still missing to the columns that look the part."""

    def free(fits: Callable[[str], object]) -> list[int]:
        cells = {c: filled(body[:20], c) for c in range(width) if c not in places.values()}
        return [c for c in cells if 2 * sum(bool(fits(cell)) for cell in cells[c]) > len(cells[c])]

    if "date" not in places:
        places.update(zip(["date"], free(lambda c: is_date(c) and not c.isdigit()), strict=False))
    if not _has_both_sides(places):
        for role in "a", "b", *_SEATS:
            places.pop(role, None)
        names = free(is_name)
        pairs = [column for column in names if holds_pairs(body, column)]
        seats = zip("ab", pairs, strict=False) if pairs[1:] else zip(_SEATS, names, strict=False)
        places.update(seats)
    if not _has_score(places) and not needs_no_score:
        places.pop("score_a", None)
        places.pop("score_b", None)
        if both := free(is_both_scores):
            places["score"] = both[0]
        elif len(numbers := free(SCORE.fullmatch)) > 1:
            places["score_a"], places["score_b"] = numbers[-2:]

"""Opening a list: its rows, and their layout as it was chosen, remembered or worked out."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from django.db import transaction
from django.utils.translation import gettext as _

from clubs.locks import lock_club
from clubs.models import Club
from common.errors import Invalid
from common.spreadsheets.layout import (
    IGNORE,
    Layout,
    checked_roles,
    doubt_about_encoding,
    header_key,
    rows_before,
    width_of,
)
from common.spreadsheets.rows import HEADER_SEARCH_ROWS, Row, Spreadsheet, SpreadsheetError

MOST_SAVED = 100


@dataclass(frozen=True)
class ListKind:
    """What a list is imported as."""

    name: str
    roles: Mapping[str, str]
    """Each role, and its untranslated label."""
    read: Callable[[bytes | str, str | None, str | None], Spreadsheet]
    """Takes the file, a sheet and an encoding."""
    guess: Callable[[Sequence[Row], int | None], Layout]
    """Takes the rows, and the number before the data if it is known."""


@dataclass(frozen=True)
class Chosen:
    """What the organiser has said about a list. `None` leaves the choice to us."""

    columns: Sequence[str] | None = None
    skip_rows: int | None = None
    sheet: str | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class OpenList:
    club: Club
    kind: ListKind
    spreadsheet: Spreadsheet
    layout: Layout
    doubt: SpreadsheetError | None
    """What must be confirmed before the list is imported."""
    is_remembered: bool = False

    @property
    def rows(self) -> list[Row]:
        return self.spreadsheet.rows

    @property
    def header(self) -> Row | None:
        return self.layout.header(self.rows)


def open_list(
    club: Club, kind: ListKind, source: bytes | str, chosen: Chosen, field: str = "file"
) -> OpenList:
    """Reads a list. A file that cannot be read at all is refused under the name `field`."""
    try:
        spreadsheet = kind.read(source, chosen.sheet, chosen.encoding)
    except SpreadsheetError as error:
        raise Invalid(field, error.worded(_)) from None
    rows = spreadsheet.rows
    saved = _remembered(club, kind, rows, chosen.skip_rows)
    layout = saved or kind.guess(rows, chosen.skip_rows)
    if chosen.skip_rows is not None:
        layout = replace(layout, skip_rows=chosen.skip_rows)
    if chosen.columns is not None:
        try:
            columns = checked_roles(chosen.columns, kind.roles, width_of(rows))
        except SpreadsheetError as error:
            raise Invalid("columns", error.worded(_)) from None
        layout = Layout(columns, layout.skip_rows)
    accents = None if chosen.encoding else doubt_about_encoding(spreadsheet, layout)
    doubt = accents or layout.doubt
    return OpenList(club, kind, spreadsheet, replace(layout, doubt=None), doubt, layout == saved)


def _remembered(
    club: Club, kind: ListKind, rows: Sequence[Row], skip_rows: int | None
) -> Layout | None:
    """The layout that the club last chose for a file with the same header."""
    saved = dict(club.saved_columns.filter(kind=kind.name).values_list("header", "columns"))
    for index, row in enumerate(rows[:HEADER_SEARCH_ROWS] if saved else ()):
        is_above_the_data = skip_rows is None or row.line <= skip_rows
        if is_above_the_data and (columns := saved.get(_header_digest(row))):
            roles = {place: role for place, role in enumerate(columns) if role != IGNORE}
            if max(roles) < width_of(rows):
                return Layout.of(roles, rows, index + 1)
    return None


def remember_columns(opened: OpenList) -> None:
    """Keep the roles of a list that was imported, for the next file with the same header.

    Nothing is kept where our own reading is the same and sure.
    """
    header, rows = opened.header, opened.rows
    if header is None or opened.is_remembered:
        return
    ours = opened.kind.guess(rows, None)
    # Rows of data that were skipped are no header, and must not be skipped again unasked.
    if rows_before(rows, opened.layout.skip_rows) > max(1, rows_before(rows, ours.skip_rows)):
        return
    saved = opened.club.saved_columns
    key = {"kind": opened.kind.name, "header": _header_digest(header)}
    with transaction.atomic():
        lock_club(opened.club)
        saved.filter(**key).delete()
        if ours.doubt or ours != opened.layout:
            saved.create(**key, columns=list(opened.layout.columns))
            oldest = saved.order_by("-pk").values_list("pk", flat=True)[MOST_SAVED:]
            saved.filter(pk__in=list(oldest)).delete()


def _header_digest(header: Row) -> str:
    """A digest of a header that ignores case, accents, punctuation and empty last cells."""
    keys = "\t".join(map(header_key, header.cells)).rstrip("\t")
    return hashlib.sha256(keys.encode(errors="replace")).hexdigest()

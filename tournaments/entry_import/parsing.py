"""From an entry list to the names in it. Needs no database."""

import re
from dataclasses import dataclass

from common.names import MAX_NAME_LENGTH, clean_name, name_key
from common.spreadsheets import MAX_ROWS, Header, Row, SpreadsheetError, gettext_noop, read_rows
from tournaments.entry_import.columns import NEEDS_HEADER, Columns, find_columns

_BETWEEN_PARTNERS = re.compile(r" ?[&/+] ?| (?:and|et|-|–) ")
_SPREADSHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])")
_STANDS_FOR_NOBODY = re.compile(r"[-–—?./ ]*")


@dataclass(frozen=True)
class ListedEntry:
    row: int
    # Empty where the list gives the team no name.
    name: str
    players: tuple[str, ...]


def read_entries(source: bytes | str, size: int = 2) -> list[ListedEntry]:
    """The entries of a file or of pasted text, each of `size` players, or a `SpreadsheetError`."""
    rows = read_rows(source)
    columns = find_columns(rows, size)
    header = rows[columns.start - 1] if columns.start else None
    if header and len(header.cells) == 1 and columns.players == [[0]]:
        # A list of one column has no separator, so the comma of "Dupré, Hélène" is not one.
        rows = read_rows(source, separator="\t")
    if len(columns.players) > size:
        raise SpreadsheetError(
            gettext_noop("This list has two players a row. In a mêlée, give one player a row."),
            row=(header or rows[0]).line,
        )
    body = Header({}, columns.start).body(rows, MAX_ROWS)
    entries = [entry for row in body if (entry := _entry(row, columns, size))]
    if not entries:
        raise SpreadsheetError(gettext_noop("The file has a header but no entries."))
    if header and not (isinstance(source, bytes) and source.startswith(b"PK\x03\x04")):
        _check_widths(body, header)
    _check_players(entries, size, columns)
    return entries


def _entry(row: Row, columns: Columns, size: int) -> ListedEntry | None:
    name = clean_name(row.cell(columns.team))
    players = [clean_name(" ".join(map(row.cell, parts))) for parts in columns.players]
    if len(players) < size:
        players = _BETWEEN_PARTNERS.split(players[0])
    players = [player for player in players if not _STANDS_FOR_NOBODY.fullmatch(player)]
    # A form's spare lines are numbered in advance.
    if not players and (not name or name.isdigit()):
        return None
    for text in name, *players:
        if len(text) > MAX_NAME_LENGTH:
            raise SpreadsheetError(
                gettext_noop("The name “%(name)s…” is longer than %(limit)s characters."),
                row=row.line,
                name=text[:30],
                limit=MAX_NAME_LENGTH,
            )
        if _SPREADSHEET_ERROR.fullmatch(text) or "\ufffd" in text:
            raise SpreadsheetError(
                gettext_noop("“%(name)s” is damaged. Type the name again."), row=row.line, name=text
            )
    return ListedEntry(row.line, name if size > 1 else "", tuple(players))


def _check_widths(body: list[Row], header: Row) -> None:
    """A separator typed inside a name shifts every cell after it."""
    for row in body:
        if len(header.cells) > 1 and any(row.cells[len(header.cells) :]):
            raise SpreadsheetError(
                gettext_noop(
                    "There are more cells than headings. "
                    "Put a name that holds a comma or a semicolon in quotation marks."
                ),
                row=row.line,
            )


def _check_players(entries: list[ListedEntry], size: int, columns: Columns) -> None:
    if len(columns.players) < size and all(len(entry.players) != size for entry in entries):
        raise SpreadsheetError(NEEDS_HEADER[size], row=entries[0].row)
    seen: dict[str, int] = {}
    for entry in entries:
        if len(entry.players) == 1 < size:
            message = gettext_noop("%(name)s has no partner.")
            raise SpreadsheetError(message, row=entry.row, name=entry.players[0])
        if len(entry.players) != size:
            raise SpreadsheetError(gettext_noop("A team needs exactly two players."), row=entry.row)
        for player in entry.players:
            if (key := name_key(player)) in seen:
                raise SpreadsheetError(
                    gettext_noop(
                        "%(name)s is already entered in row %(first)s. "
                        "If these are two people, add something to one name to tell them apart."
                    ),
                    row=entry.row,
                    name=player,
                    first=seen[key],
                )
            seen[key] = entry.row

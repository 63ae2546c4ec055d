"""Our best reading of an entry list's columns, with a doubt wherever it is not clear."""

import re
from collections.abc import Sequence
from dataclasses import replace

from common.names import clean_name, search_key
from common.spreadsheets.cells import AND, filled, holds_pairs, is_name, is_pair
from common.spreadsheets.layout import COLUMN_TWICE, IGNORE, Layout, header_key, rows_before
from common.spreadsheets.rows import HEADER_SEARCH_ROWS, Row, SpreadsheetError, gettext_noop
from tournaments.entries.actions import LONGEST, Details
from tournaments.entries.importing.headings import (
    Heading,
    HeadingKind,
    mentions_a_partner,
    read_heading,
)
from tournaments.entries.importing.no_header import SAMPLE, UNCLEAR, layout_by_content

# Where several columns fit a role, the one whose heading comes first here takes it.
_HEADINGS = {
    "affiliation": "affiliation club clubdorigine homeclub association commune ville town",
    "contact": "contact email emailaddress adresseemail adressemail mail courriel "
    "phone phonenumber telephone tel portable mobile",
    "note": "note notes remarque remarques comment comments commentaire commentaires",
    "paid": "paid paye payee regle paiement payment reglement",
}
_YES = {
    "yes",
    "y",
    "oui",
    "o",
    "x",
    "ok",
    "true",
    "vrai",
    "paid",
    "paye",
    "payee",
    "regle",
    "cash",
    "especes",
    "cheque",
    "card",
    "carte",
    "cb",
    "transfer",
    "virement",
}
_NO = {"no", "n", "non", "false", "faux", "unpaid", "not paid", "impaye", "non paye", "a payer"}
_TICKS, _CROSSES = set("✓✔☑✅"), set("-–—✗✘☐❌")

TWO_A_ROW = gettext_noop(
    "This list has two players a row. In a mêlée, give one player a row, "
    "or confirm the columns to enter each of them alone."
)

Headings = dict[int, Heading]

_TEAMS = (HeadingKind.TEAM_NAME, HeadingKind.TEAM)
_PARTS = {
    HeadingKind.PLAYER: "player",
    HeadingKind.FIRST_NAME: "first",
    HeadingKind.SURNAME: "last",
    HeadingKind.NAME: "last",
}


def with_details(layout: Layout, rows: Sequence[Row]) -> Layout:
    """Give these roles to spare columns, where the heading is plain and every cell can be read."""
    if not (header := layout.header(rows)):
        return layout
    columns, body = list(layout.columns), layout.body(rows)
    spare = {header_key(header.cell(at)): at for at, role in enumerate(columns) if role == IGNORE}
    for role, headings in _HEADINGS.items():
        at = next((spare[heading] for heading in headings.split() if heading in spare), None)
        if at is not None and all(_fits(role, row.cell(at)) for row in body):
            columns[at] = role
    return replace(layout, columns=tuple(columns))


def read_details(row: Row, layout: Layout) -> Details:
    cells = {role: row.cell(layout.place(role)) for role in _HEADINGS}
    for role, cell in cells.items():
        if not _fits(role, cell):
            message = _NOT_YES_OR_NO if role == "paid" else _TOO_LONG
            raise SpreadsheetError(
                message, row=row.line, text=cell[:30], limit=LONGEST.get(role, 0)
            )
    texts = {role: clean_name(cells[role]) for role in LONGEST}
    return Details(**texts, paid=bool(_is_paid(cells["paid"])))


def _fits(role: str, cell: str) -> bool:
    return _is_paid(cell) is not None if role == "paid" else len(cell) <= LONGEST[role]


def _is_paid(cell: str) -> bool | None:
    """Whether a cell says paid, or None if it says neither. An amount above zero says yes."""
    if amount := re.fullmatch(r"[€$£]?\s?([0-9]{1,6}([.,][0-9]+)?)\s?(?:[€$£]|euros?)?", cell):
        return float(amount[1].replace(",", ".")) > 0
    word = search_key(cell[:30])
    if word in _YES or cell[:1] in _TICKS:
        return True
    return False if not cell or word in _NO or cell in _CROSSES else None


_NOT_YES_OR_NO = gettext_noop(
    "“%(text)s” does not say whether the entry has paid. Write yes or no."
)

_TOO_LONG = gettext_noop("“%(text)s…” is longer than %(limit)s characters.")


def guess_layout(rows: Sequence[Row], skip_rows: int | None, size: int) -> Layout:
    """Guess where a list's data starts and what each column holds.

    `size` is the number of players in an entry. `skip_rows` is given when it is known.
    """
    start = _below_header(rows, size) if skip_rows is None else rows_before(rows, skip_rows)
    if start and (headings := _two_rows_of_headings(rows, start - 1)):
        layout = with_details(_layout_by_header(rows, start, headings, size), rows)
    else:
        layout = layout_by_content(rows, None if skip_rows is None else start, size)
    if size == 1 and not layout.doubt and (row := _row_of_two(layout, rows)):
        doubt = SpreadsheetError(TWO_A_ROW, row=row.line)
        return Layout(layout.columns, layout.skip_rows, doubt)
    return layout


def _below_header(rows: Sequence[Row], size: int) -> int:
    """The index of the row under the one with the most headings, or 0 if there is no header."""
    top = [_headings(row) for row in rows[:HEADER_SEARCH_ROWS]]
    index = max(range(len(top)), key=lambda i: (len(top[i]), _names_a_player(top[i]), -i))
    return 0 if not top[index] or _is_data(rows, index, top[index], size) else index + 1


def _headings(row: Row) -> Headings:
    read = enumerate(map(read_heading, row.cells))
    return {column: heading for column, heading in read if heading}


def _two_rows_of_headings(rows: Sequence[Row], index: int) -> Headings:
    """Read a header of two rows, such as "Team" and "Player 1" above "First name" and "Surname"."""
    above = _headings(rows[index - 1]) if index else {}
    teams = {
        column: heading
        for column, heading in above.items()
        if heading.kind in _TEAMS and len(above) > 1 and not rows[index].cell(column)
    }
    return dict(sorted((teams | _headings(rows[index])).items()))


def _names_a_player(headings: Headings) -> bool:
    return any(heading.kind not in _TEAMS for heading in headings.values())


def _is_data(rows: Sequence[Row], index: int, headings: Headings, size: int) -> bool:
    """Whether a row that reads like a header is really data.

    That is true of "Player 1" followed by "Player 3", and of a team called "La Paire".
    """
    if index + 1 < len(rows):
        here, below = rows[index], rows[index + 1]
        pairs = [(here.cell(column), below.cell(column)) for column in headings]
        if all(a != b and re.sub(r"\d+", "", a) == re.sub(r"\d+", "", b) for a, b in pairs):
            return True
    lone = len(headings) == 1 and (size == 2 or not _names_a_player(headings))
    return lone and any(sum(map(bool, row.cells)) > 1 for row in rows[:index])


def _layout_by_header(rows: Sequence[Row], start: int, headings: Headings, size: int) -> Layout:
    """The layout that a header's `headings` give, with a doubt if they leave a role unclear."""
    header, body = rows[start - 1], rows[start : start + SAMPLE]
    teams = [c for kind in _TEAMS for c, heading in headings.items() if heading.kind is kind]
    players = {c: h for c, h in headings.items() if c not in teams and _may_hold_names(body, c)}
    # "Name" is the team's when the players are all there without it.
    for column, heading in players.items():
        if heading == Heading(HeadingKind.NAME, None):
            others = {c: h for c, h in players.items() if c != column}
            if _are_both_named(_player_roles(others, body)):
                teams.append(column)
                players = others
            break
    roles = _player_roles(players, body)
    if not players and (pairs := [column for column in teams if holds_pairs(body, column)]):
        roles = {pairs[-1]: "pair"}
        teams.remove(pairs[-1])

    doubt = None
    unclear = SpreadsheetError(UNCLEAR, row=header.line)
    if not roles:
        # The header may be only a title, or name the team alone.
        by_content = layout_by_content(rows, start, size)
        return Layout(by_content.columns, by_content.skip_rows, unclear)
    if (len(roles) < len(players) and not _are_spare(players, roles)) or _lacks_a_surname(roles):
        doubt = unclear
    if not {"player2", "first2", "last2", "pair"} & {*roles.values()}:
        if (partner := _likely_partner(header, body, taken=[*roles, *teams])) is not None:
            roles[partner] = "player2"
            doubt = unclear if size == 2 else None
    elif size == 2 and "pair" not in roles.values() and any(holds_pairs(body, c) for c in roles):
        doubt = unclear
    if teams and size == 2:
        roles[teams[0]] = "team"
        if len(teams) > 1 and headings[teams[0]].kind is headings[teams[1]].kind:
            first, second = header.cell(teams[0]), header.cell(teams[1])
            doubt = SpreadsheetError(COLUMN_TWICE, row=header.line, first=first, second=second)
    return Layout.of(roles, rows, start, doubt)


def _may_hold_names(body: Sequence[Row], column: int) -> bool:
    """Whether a column may hold names. A column "Player" that holds their numbers does not."""
    cells = filled(body, column)
    return not cells or not all(map(str.isdigit, cells)) or len(body[0].cells) <= 2


def _player_roles(headings: Headings, body: Sequence[Row]) -> dict[int, str]:
    """Give the headings their seats: the parts of names first, and numbered ones before others."""
    taken: dict[str, int] = {}
    in_turn = sorted(
        headings.items(), key=lambda h: (not h[1].number, h[1].kind is HeadingKind.PLAYER)
    )
    has_first_names = any(heading.kind is HeadingKind.FIRST_NAME for heading in headings.values())
    if has_first_names:
        in_turn.sort(key=lambda each: each[1].kind is HeadingKind.PLAYER)
    for column, heading in in_turn:
        part = _PARTS[heading.kind] if has_first_names else "player"
        for seat in [heading.number] if heading.number else [1, 2]:
            rivals = ("player", "first", "last") if part == "player" else (part,)
            if not any(f"{rival}{seat}" in taken for rival in rivals):
                taken[f"{part}{seat}"] = column
                break
    # One part of a name with no other beside it is the whole name.
    for seat in 1, 2:
        if f"last{seat}" in taken and f"first{seat}" not in taken:
            taken[f"player{seat}"] = taken.pop(f"last{seat}")
    if len(taken) == 1 and holds_pairs(body, column := next(iter(taken.values()))):
        return {column: "pair"}
    return {column: role for role, column in taken.items()}


def _are_both_named(roles: dict[int, str]) -> bool:
    given = {*roles.values()}
    return "pair" in given or all({f"player{n}", f"last{n}"} & given for n in (1, 2))


def _are_spare(headings: Headings, roles: dict[int, str]) -> bool:
    """Are the headings without a role only whole names, beside both players' names in parts?"""
    in_parts = {"first1", "last1", "first2", "last2"} <= {*roles.values()}
    return in_parts and all(
        h.kind is HeadingKind.PLAYER for c, h in headings.items() if c not in roles
    )


def _lacks_a_surname(roles: dict[int, str]) -> bool:
    """True where one player has a first name and a surname, and the other a first name alone."""
    given = {*roles.values()}
    return {"first1", "first2"} <= given and len({"last1", "last2"} & given) == 1


def _likely_partner(header: Row, body: Sequence[Row], taken: list[int]) -> int | None:
    """A column of names under a heading that we do not know, such as "Who do you play with?"."""
    for column, heading in enumerate(header.cells):
        if column not in taken and mentions_a_partner(heading):
            names = [cell for cell in filled(body, column) if is_name(cell)]
            if {name.casefold() for name in names} - {"yes", "no", "oui", "non"}:
                return column
    return None


def _row_of_two(layout: Layout, rows: Sequence[Row]) -> Row | None:
    """Where a list shows that it has two players a row: its header, or else the first such row."""
    body = layout.body(rows)
    if any(filled(body, column) for column in layout.places("player2", "first2", "last2", "pair")):
        return layout.header(rows) or body[0]
    whole = layout.place("player1")
    cells = ((row, row.cell(whole)) for row in body)
    return next((row for row, cell in cells if re.search(AND, cell) and is_pair(cell)), None)

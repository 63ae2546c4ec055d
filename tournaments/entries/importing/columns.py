"""Our best reading of an entry list's columns, with a doubt wherever it is not clear."""

import re
from collections.abc import Sequence
from dataclasses import replace

from common.names import search_key
from common.spreadsheets.cells import AND, filled, holds_pairs, is_name, is_pair, without_bullets
from common.spreadsheets.layout import SAMPLE, Layout, rows_before, width_of
from common.spreadsheets.rows import HEADER_SEARCH_ROWS, Row, SpreadsheetError, gettext_noop
from tournaments.entries.importing.details import with_details
from tournaments.entries.importing.headings import Heading, mentions_a_partner, read_heading

UNCLEAR = gettext_noop("It is not clear which columns hold the players.")
HEADING_OR_ENTRY = gettext_noop("It is not clear whether “%(text)s” is a heading or an entry.")
TWO_A_ROW = gettext_noop(
    "This list has two players a row. In a mêlée, give one player a row, "
    "or confirm the columns to enter each of them alone."
)

Headings = dict[int, Heading]
Roles = dict[int, str]

_SECOND_PLAYER = ("player2", "first2", "last2", "pair")
# Without a header, the roles of so many columns of names.
_USUAL = {
    1: "player1",
    3: "team player1 player2",
    4: "first1 last1 first2 last2",
    5: "team first1 last1 first2 last2",
}
_ABOVE_A_LIST = re.compile(
    r"\b(names?|noms?|prenom|players?|joueurs?|partner|partenaire|liste?|entries|entrants|cup|coupe"
    r"|inscri\w+|participants|tournament|tournoi|concours|champion\w+|club|evening|night|soiree"
    r"|melee|spieler|jugador|nombre)\b"
    r"|^(north|south|east|west|nord|sud|est|ouest|left|right|gauche|droite|who|qui)$"
)
_NOT_A_PLAYER = re.compile(r"[A-Z]{2,3}|(?i:yes|no|oui|non|ok|paid|payé)")
_A_TEAM = re.compile(r"(?i:les|the|team|équipe) ")


def guess_layout(rows: Sequence[Row], skip_rows: int | None, size: int) -> Layout:
    """Guess where a list's data starts and what each column holds.

    `size` is the number of players in an entry. `skip_rows` is given when it is known.
    """
    start = _below_header(rows, size) if skip_rows is None else rows_before(rows, skip_rows)
    header, doubt = _header(rows, start), None
    if not start and skip_rows is None:
        start = _title_rows(rows, size)
        if _may_be_a_heading(without_bullets(rows[start : start + SAMPLE]), size):
            text = ", ".join(filter(None, rows[start].cells))[:60]
            doubt = SpreadsheetError(HEADING_OR_ENTRY, row=rows[start].line, text=text)
            start += 1
    body = without_bullets(rows[start : start + SAMPLE])
    roles, is_clear = _roles_by_header(header, body, size)
    if not roles and body:
        roles, is_clear = _roles_by_content(body, size)
        # A header that gives no role is only a title, or names the team alone.
        is_clear &= not _headings(header)
    if not is_clear:
        doubt = SpreadsheetError(UNCLEAR, row=header.line or body[0].line if body else None)
    layout = with_details(Layout.of(roles, rows, start, doubt), header, rows)
    if size == 1 and (row := _row_of_two(layout, rows)) and (is_clear or header.cells):
        return replace(layout, doubt=SpreadsheetError(TWO_A_ROW, row=row.line))
    return layout


def _row_of_two(layout: Layout, rows: Sequence[Row]) -> Row | None:
    """Where a list shows that it has two players a row: its header, or else the first such row."""
    body = layout.body(rows)
    if any(filled(body, column) for column in layout.places(*_SECOND_PLAYER)):
        return layout.header(rows) or body[0]
    cells = ((row, row.cell(layout.place("player1"))) for row in body)
    return next((row for row, cell in cells if re.search(AND, cell) and is_pair(cell)), None)


def _headings(row: Row) -> Headings:
    return {at: heading for at, heading in enumerate(map(read_heading, row.cells)) if heading}


def _below_header(rows: Sequence[Row], size: int) -> int:
    """The index of the row under the one with the most headings, or 0 if there is no header."""
    top = [_headings(row) for row in rows[:HEADER_SEARCH_ROWS]]
    of_players = [any("team" not in h.part for h in headings.values()) for headings in top]
    at = max(range(len(top)), key=lambda i: (len(top[i]), of_players[i], -i))
    # "Player 1" above "Player 3" is data, and so is a team called "La Paire" below other teams.
    cells = [(rows[at].cell(c), below.cell(c)) for below in rows[at + 1 : at + 2] for c in top[at]]
    counts_on = cells and all(
        a != b and re.sub(r"\d", "", a) == re.sub(r"\d", "", b) for a, b in cells
    )
    is_lone = len(top[at]) == 1 and (size == 2 or not of_players[at])
    is_below_data = is_lone and any(sum(map(bool, row.cells)) > 1 for row in rows[:at])
    return at + 1 if top[at] and not counts_on and not is_below_data else 0


def _header(rows: Sequence[Row], start: int) -> Row:
    """The row above the data. In a header of two rows, the upper one fills the lower one's gaps."""
    above, header = [Row(0, []), Row(0, []), *rows[:start]][-2:]
    if len(_headings(above)) < 2:
        return header
    return Row(header.line, [header.cell(c) or above.cell(c) for c in range(width_of(rows))])


def _roles_by_header(header: Row, body: Sequence[Row], size: int) -> tuple[Roles, bool]:
    """The roles that the headings give, and whether each heading has found its one place."""
    headings = _headings(header)
    teams = [c for part in ("team name", "team") for c, h in headings.items() if h.part == part]
    # A column "Player" that holds their numbers does not hold their names.
    numbers = [c for c in headings if header.cells[2:] and "".join(filled(body, c)).isdigit()]
    players = {c: heading for c, heading in headings.items() if c not in teams + numbers}
    # "Name" is the team's when both players are there without it.
    name = next((c for c, heading in players.items() if heading == Heading("name", None)), -1)
    others = {c: heading for c, heading in players.items() if c != name}
    given = {*_seats(others, body).values()}
    if name >= 0 and ("pair" in given or all({f"player{n}", f"last{n}"} & given for n in "12")):
        teams, players = [*teams, name], others
    roles = _seats(players, body)
    if not players and (pairs := [column for column in teams if holds_pairs(body, column)]):
        roles = {pairs[-1]: "pair"}
        teams.remove(pairs[-1])
    if not roles:
        return {}, False

    given = {*roles.values()}
    is_clear = len(roles) >= len(players) and not (
        {"first1", "first2"} <= given and len({"last1", "last2"} & given) == 1
    )
    if given.isdisjoint(_SECOND_PLAYER):
        # A column of names under a heading such as "Who do you play with?".
        spare = (
            c
            for c, text in enumerate(header.cells)
            if c not in headings and mentions_a_partner(text)
        )
        if partners := [c for c in spare if _could_be_players(body, c)]:
            roles[partners[0]], is_clear = "player2", False
    elif size == 2 and "pair" not in given:
        is_clear &= not any(holds_pairs(body, column) for column in roles)
    if teams and size == 2:
        roles[teams[0]] = "team"
        is_clear &= all(headings[other] != headings[teams[0]] for other in teams[1:])
    return roles, is_clear


def _seats(headings: Headings, body: Sequence[Row]) -> Roles:
    """Give the headings their seats: the parts of names first, and numbered ones before others."""
    taken: dict[str, int] = {}
    in_parts = any(heading.part == "first" for heading in headings.values())
    in_turn = sorted(
        headings.items(), key=lambda h: (in_parts and h[1].part == "player", not h[1].number)
    )
    for column, (part, number) in in_turn:
        part = part.replace("name", "last") if in_parts else "player"
        rivals = ("player", "first", "last") if part == "player" else (part,)
        free = [
            n
            for n in ([number] if number else [1, 2])
            if all(f"{r}{n}" not in taken for r in rivals)
        ]
        if free:
            taken[f"{part}{free[0]}"] = column
    # One part of a name with no other beside it is the whole name.
    for seat in 1, 2:
        if f"last{seat}" in taken and f"first{seat}" not in taken:
            taken[f"player{seat}"] = taken.pop(f"last{seat}")
    if len(taken) == 1 and holds_pairs(body, column := min(taken.values())):
        return {column: "pair"}
    return {column: role for role, column in taken.items()}


def _title_rows(rows: Sequence[Row], size: int) -> int:
    """The number of lone cells at the top that cannot be players who lack a partner."""
    for index, row in enumerate(rows[:HEADER_SEARCH_ROWS]):
        cells, above = list(filter(None, row.cells)), rows[index - 1]
        is_introduced = index > 0 and "".join(above.cells).endswith(":")
        if is_introduced or cells[1:] or (size == 2 and is_pair(cells[0])):
            return index if is_introduced or row.line > above.line + 1 or cells[size:] else 0
    return 0


def _may_be_a_heading(rows: Sequence[Row], size: int) -> bool:
    """Whether the first row is written unlike all those below it, or in a title's words."""
    first, *below = rows
    named = _named_columns(below)
    # Words above a column of numbers, dates or addresses.
    if any(filled(below, column) for column in {*_named_columns([first])} - {*named}):
        return True
    cells = [first.cell(column)[:200] for column in named[-size:]]
    others = [cell[:200] for column in named[-size:] for cell in filled(below, column)]
    # A lone cell in a list of teams is left to be refused as a player without a partner.
    if not others or not all(map(is_name, cells)):
        return False
    has_title_words = [
        any(_ABOVE_A_LIST.search(search_key(c)) for c in each) for each in (cells, others[:4])
    ]
    is_apart = (
        size == 1 and below[1:] and below[0].line - first.line > below[1].line - below[0].line
    )
    is_unlike = {*map(_form, cells)}.isdisjoint(map(_form, others)) and not any(map(is_pair, cells))
    return has_title_words == [True, False] or bool(is_apart) or is_unlike


def _form(name: str) -> tuple[bool, bool, bool]:
    """How a name is written: as a full name, with a digit, and ending like a sentence."""
    first, *others = re.findall(r"\w+", name) or [""]
    is_full = bool(others) and not (first.istitle() and all(map(str.islower, others)))
    return is_full, any(map(str.isdigit, name)), name.endswith(("?", ":", "!"))


def _named_columns(rows: Sequence[Row]) -> list[int]:
    return sorted({c for row in rows for c, cell in enumerate(row.cells) if is_name(cell)})


def _roles_by_content(body: Sequence[Row], size: int) -> tuple[Roles, bool]:
    """Roles for the columns that hold names. They are sure if the players clearly come last."""
    named = _named_columns(body)
    people = [c for c in named if len(named) == 1 or _could_be_players(body, c)] or named
    # Before two columns of players, "Salt & Pepper" is a team.
    if pairs := [column for column in named[bool(named[2:]) :] if holds_pairs(body, column)]:
        roles = {pairs[-1]: "pair"}
        is_clear = (
            pairs == named[-1:] and not named[2:] and not (named[1:] and _repeats(body, named[0]))
        )
    else:
        has_one_word = size == 1 and people[1:] and " " not in "".join(filled(body, people[0]))
        usual = "first1 last1" if has_one_word else _USUAL.get(len(people), "player1 player2")
        roles = dict(zip(people, usual.split(), strict=False))
        forms = [{(" " in cell, cell.isupper()) for cell in filled(body, c)} for c in named[-2:]]
        are_players = people[-2:] == named[-2:] and (
            not body[1:] or not named or forms[0] & forms[-1]
        )
        is_clear = len(named) in ((1,) if size == 1 else (1, 2, 3)) and bool(are_players)
    if size == 2 and named and named[0] < min(roles) and "team" not in roles.values():
        roles[named[0]] = "team"
    return roles, is_clear


def _could_be_players(body: Sequence[Row], column: int) -> bool:
    """Whether a column could hold players, and not countries, clubs, teams, or yes and no."""
    cells = [cell for cell in filled(body, column) if is_name(cell)]
    odd = sum(bool(_NOT_A_PLAYER.fullmatch(cell)) for cell in cells)
    return (
        2 * odd < len(cells) and not any(map(_A_TEAM.match, cells)) and not _repeats(body, column)
    )


def _repeats(body: Sequence[Row], column: int) -> bool:
    """Are a quarter of a column's cells repeats? Fewer may be a player who is listed twice."""
    cells = filled(body, column)
    return 4 * (len(cells) - len(set(cells))) >= len(cells) > 0

"""What a column of an entry list can hold."""

from common.spreadsheets.layout import Layout, check_no_role_twice
from common.spreadsheets.rows import SpreadsheetError, gettext_noop

# Each role, and its label on the page.
ROLES = {
    "team": gettext_noop("Team name"),
    "player1": gettext_noop("Player 1"),
    "player2": gettext_noop("Player 2"),
    "pair": gettext_noop("Both players"),
    "first1": gettext_noop("Player 1: first name"),
    "last1": gettext_noop("Player 1: surname"),
    "first2": gettext_noop("Player 2: first name"),
    "last2": gettext_noop("Player 2: surname"),
    "affiliation": gettext_noop("Club or town"),
    "contact": gettext_noop("E-mail or phone"),
    "note": gettext_noop("Note"),
    "paid": gettext_noop("Paid"),
}
_GIVEN_TWICE = gettext_noop(
    "A player is given twice. Choose one column for the whole name, or one for each part."
)


def seats_of(layout: Layout) -> list[list[int]]:
    """The columns of each player of a row, in the order of the name's parts. A pair is one seat."""
    check_no_role_twice(layout)
    seats = []
    for number in "12":
        whole = layout.places(f"player{number}")
        parts = layout.places(f"first{number}", f"last{number}")
        if whole and parts:
            raise SpreadsheetError(_GIVEN_TWICE)
        if whole or parts:
            seats.append(whole or parts)
    pair = layout.places("pair")
    if pair and seats:
        raise SpreadsheetError(_GIVEN_TWICE)
    if not pair and not seats:
        raise SpreadsheetError(gettext_noop("Say which columns hold the players."))
    return seats or [pair]

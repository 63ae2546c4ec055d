"""What a column of a file of results can hold."""

from common.spreadsheets import gettext_noop

# Each role, and its label on the page.
ROLES = {
    "date": gettext_noop("Date"),
    "a1": gettext_noop("Side A: player 1"),
    "a2": gettext_noop("Side A: player 2"),
    "b1": gettext_noop("Side B: player 1"),
    "b2": gettext_noop("Side B: player 2"),
    "a": gettext_noop("Side A: both players"),
    "b": gettext_noop("Side B: both players"),
    "score_a": gettext_noop("Score of side A"),
    "score_b": gettext_noop("Score of side B"),
    "score": gettext_noop("Both scores, side A first"),
    "winner": gettext_noop("Winner"),
}
# The order in which a file without a header is read.
USUAL_ORDER = ("date", "a1", "a2", "b1", "b2", "score_a", "score_b")

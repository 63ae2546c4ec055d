"""Playing the matches of an online tournament."""

from games.models import Table
from games.online.actions import sit
from tests.online import play_on


def play_match(match, cards=10_000):
    """Seat a match's four players, and play so many cards or to the end."""
    table = Table.objects.get(match=match)
    for seat in table.seats.all():
        sit(None, table, seat.seat, token=seat.token)
    return play_on(table, cards)

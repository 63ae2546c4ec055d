"""Online tables for tests."""

from games.actions import tables
from games.actions.table_play import play_at
from games.online.cards import match_of
from games.online.seats import seats_of

NAMES = {"N": "Ada", "E": "Bo", "S": "Cy", "W": "Di"}


def full_table(**options):
    """A table in play, with a guest in each seat that has no bot."""
    table = tables.open_table(None, "someone", **{"target": 1, **options})
    for seat, name in NAMES.items():
        if seat not in options.get("bots", {}):
            tables.sit(None, table, seat, name)
    return table


def play_on(table, cards=10_000):
    """Play each person's first legal card, so many times or to the end of the match."""
    table.refresh_from_db()
    seats = seats_of(table)
    for _ in range(cards):
        if table.is_playing:
            play_at(table, seats, table.turn, match_of(table).legal()[0])
    return table

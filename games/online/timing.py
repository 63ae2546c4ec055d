"""How long a table waits for a card, or for its players."""

from datetime import datetime, timedelta

from games.models import Table
from games.online.hosts import is_arranged
from games.online.seats import Seats

LEAST_SECONDS = 1
MOST_SECONDS = 300
# With no clock, a player who has not played for this long is shown as away.
AWAY_AFTER = timedelta(minutes=1)
# After this, a match that counts is forfeited. In any other, steady plays for the absent player.
LONGEST_ABSENCE = timedelta(minutes=5)
STAND_IN_PAUSE = timedelta(seconds=3)
# How long a tournament's table waits for its other players, once someone has sat down.
LONGEST_WAIT = timedelta(minutes=10)


def absence_ends(table: Table, seats: Seats) -> datetime:
    """When the player to play will have kept the table waiting for too long."""
    return (seats[table.turn].missed_since or table.turn_since) + LONGEST_ABSENCE


def deadline(table: Table, seats: Seats) -> datetime | None:
    """When the table stops waiting for a card or a player. None if nobody is kept waiting."""
    if table.status == Table.Status.WAITING and is_arranged(table):
        has_anyone = any(seat.arrived for seat in seats.values())
        return table.turn_since + LONGEST_WAIT if has_anyone else None
    if not table.is_playing:
        return None
    out_of_patience = max(absence_ends(table, seats), table.turn_since + STAND_IN_PAUSE)
    if table.seconds:
        return min(table.turn_since + timedelta(seconds=table.seconds), out_of_patience)
    others = (seat for seat in seats.values() if seat.seat != table.turn)
    if table.host or any(not (seat.bot or seat.away) for seat in others):
        return out_of_patience
    return None


def next_look(table: Table, seats: Seats) -> datetime | None:
    """When the clock next has something to do at this table."""
    limit = deadline(table, seats)
    if limit is None or not table.is_playing or table.seconds or seats[table.turn].away:
        return limit
    return min(limit, shown_away_at(table))


def shown_away_at(table: Table) -> datetime:
    return table.turn_since + AWAY_AFTER

"""Who sits where at a table, and how long it waits for them."""

from datetime import datetime, timedelta
from secrets import compare_digest

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from clubs.access import Viewer
from clubs.privacy import FULL_NAMES, Names, names_for
from engine import SEATS, side_of
from games.models import Seat, Table
from games.online.hosts import is_arranged

Seats = dict[str, Seat]

LEAST_SECONDS = 1
MOST_SECONDS = 300
# With no clock, a player who has not played for this long is shown as away.
AWAY_AFTER = timedelta(minutes=1)
# After this, a match that counts is forfeited. In any other, steady plays for the absent player.
LONGEST_ABSENCE = timedelta(minutes=5)
STAND_IN_PAUSE = timedelta(seconds=3)
# How long a tournament's table waits for its other players, once someone has sat down.
LONGEST_WAIT = timedelta(minutes=10)


def seats_of(table: Table) -> Seats:
    seats = Seat.objects.filter(table=table.pk).select_related("player")
    return {seat.seat: seat for seat in seats}


def seat_held(seats: Seats, token: str, viewer: Viewer) -> Seat | None:
    """The seat that has this token, or without a token the seat of the viewer's account."""
    for seat in seats.values():
        if seat.bot:
            continue
        if token and compare_digest(seat.token.encode(), token.encode(errors="replace")):
            return seat
        if not token and viewer.pk and viewer.pk == seat.user_id:
            return seat
    return None


def require_seat(seats: Seats, token: str, viewer: Viewer) -> Seat:
    seat = seat_held(seats, token, viewer)
    if seat is None:
        raise PermissionDenied(_("Only a player at this table can do that."))
    return seat


def keeping_a_side_waiting(seats: Seats) -> str | None:
    """A seat whose player has not come, if both players of the other side have."""
    absent = [seat for seat in SEATS if seat not in seats or not seats[seat].arrived]
    return absent[0] if len({side_of(seat) for seat in absent}) == 1 else None


def names_at(table: Table, own: Seat | None, viewer: Viewer) -> Names:
    """A club's players know each other. A guest sees of their names what any visitor does."""
    return FULL_NAMES if own and own.player_id else names_for(viewer, table.club)


def name_at(seat: Seat, names: Names) -> str:
    if seat.player:
        return names.player(seat.player)
    return seat.bot or seat.name or _("Guest")


def absence_ends(table: Table, seats: Seats) -> datetime:
    """When the player to play will have kept the table waiting for too long."""
    return (seats[table.turn].missed_since or table.turn_since) + LONGEST_ABSENCE


def deadline_of(table: Table, seats: Seats) -> datetime | None:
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
    someone_waits = any(not seat.bot and not seat.away for seat in others)
    return out_of_patience if table.host or someone_waits else None


def next_look(table: Table, seats: Seats) -> datetime | None:
    """When the clock next has something to do at this table."""
    limit = deadline_of(table, seats)
    if limit is None or not table.is_playing or table.seconds or seats[table.turn].away:
        return limit
    return min(limit, shown_away_at(table))


def shown_away_at(table: Table) -> datetime:
    return table.turn_since + AWAY_AFTER

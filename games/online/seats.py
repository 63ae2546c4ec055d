"""Who sits where."""

from secrets import compare_digest

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from clubs.access import Viewer
from clubs.privacy import FULL_NAMES, Names, names_for
from engine import SEATS, side_of
from games.models import Seat, Table

Seats = dict[str, Seat]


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

"""Ending the wait at a tournament's table to which not everybody has come."""

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from engine import side_of
from games.actions.table_play import changing
from games.models import Table
from games.online import timing
from games.online.hosts import Host, host_of
from games.online.seats import Seats, keeping_a_side_waiting, seats_of
from games.sheets import Sheet, complete_for


def stop_waiting_for_players(table: Table) -> None:
    """Give the match to the only side that is complete, or else have everybody get up.

    A seat left taken would let play start days later, without the player who took it.
    """
    seats, host = seats_of(table), host_of(table)
    absent = keeping_a_side_waiting(seats)
    if host and absent and _has_waited_enough(table, seats) and host.forfeits_no_shows(table):
        _forfeit(table, host, absent)
        return
    seen = table.revision
    with changing(table) as seats:
        if table.revision == seen and _has_waited_enough(table, seats):
            table.seats.update(arrived=False)
            for seat in seats.values():
                seat.arrived = False


def _has_waited_enough(table: Table, seats: Seats) -> bool:
    deadline = timing.deadline(table, seats)
    return deadline is not None and deadline <= timezone.now()


def _forfeit(table: Table, host: Host, seat: str) -> None:
    """It does nothing if the table has changed since it was read, as when someone just came."""
    unchanged = Table.objects.filter(pk=table.pk, revision=table.revision)
    with transaction.atomic(), host.locked(table):
        if unchanged.update(
            status=Table.Status.FINISHED,
            closed=True,
            forfeit_seat=seat,
            due_at=None,
            revision=F("revision") + 1,
        ):
            host.store(table, complete_for(Sheet(forfeit=side_of(seat)), table))

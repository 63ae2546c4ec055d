"""An online tournament's tables, and an entry's seats at them."""

from collections import defaultdict
from typing import NamedTuple

from django.db.models import QuerySet

from clubs.privacy import Names
from games.models import Seat, Table
from games.online.seats import name_at
from tournaments.models import Entry, Tournament
from tournaments.online.actions import tables_in


class Progress(NamedTuple):
    """A table, with the names of each side's players, and of those who are not there."""

    table: Table
    round: int
    number: int | None
    ns: str
    ew: str
    missing: list[str]


def open_seats(entry: Entry) -> dict[int | None, list[Seat]]:
    """An entry's seats at the tables that are still to finish, by match."""
    tables = Table.objects.filter(match__leg__pairing__places__entry=entry)
    tables = tables.exclude(status=Table.Status.FINISHED)
    own = Seat.objects.filter(table__in=tables, player__in=entry.players)
    seats = defaultdict(list)
    for seat in own.select_related("table", "player").order_by("pk"):
        seats[seat.table.match_id].append(seat)
    return dict(seats)


def tables_in_order(tournament: Tournament) -> QuerySet[Table]:
    tables = tables_in(tournament).select_related("match__leg__pairing__round")
    order = ("match__leg__pairing__round__number", "match__leg__pairing__table")
    return tables.prefetch_related("seats__player").order_by(*order)


def progress_at(table: Table, names: Names) -> Progress:
    """`table` comes from `tables_in_order`."""
    assert table.match
    pairing, seats = table.match.leg.pairing, sorted(table.seats.all(), key=lambda seat: seat.seat)
    ns, ew = (
        " & ".join(name_at(seat, names) for seat in seats if seat.seat in side)
        for side in ("NS", "EW")
    )
    absent = [] if table.is_finished else [s for s in seats if s.away or not s.arrived]
    missing = [name_at(seat, names) for seat in absent]
    return Progress(table, pairing.round.number, pairing.table, ns, ew, missing)

"""The tables that a club's page shows."""

from datetime import timedelta

from django.utils import timezone

from clubs.access import Viewer
from clubs.models import Club
from clubs.privacy import names_for
from games.models import Table
from games.online.hosts import FRIENDLY
from games.online.seats import name_at

LISTED_FOR = timedelta(hours=1)
MOST_LISTED = 10


def open_tables(club: Club, viewer: Viewer) -> list[tuple[Table, list[str]]]:
    """The club's own tables that wait for players or are in play, each with who has its seats."""
    tables = Table.objects.filter(
        club=club, host__in=["", FRIENDLY], played_at__gt=timezone.now() - LISTED_FOR
    ).exclude(status=Table.Status.FINISHED)
    tables = tables.prefetch_related("seats__player").order_by("-status", "-created_at")
    names = names_for(viewer, club)
    return [
        (table, sorted(name_at(seat, names) for seat in table.seats.all()))
        for table in tables[:MOST_LISTED]
    ]

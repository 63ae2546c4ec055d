"""The tables that a club's page shows."""

from datetime import timedelta

from django.db.models import Count, QuerySet
from django.utils import timezone

from games.models import Table
from games.online.hosts import FRIENDLY

LISTED_FOR = timedelta(hours=1)
MOST_LISTED = 10


def open_tables(club: int) -> QuerySet[Table]:
    """The club's own tables that wait for players or are in play, with how many seats are taken."""
    tables = Table.objects.filter(
        club=club, host__in=["", FRIENDLY], played_at__gt=timezone.now() - LISTED_FOR
    ).exclude(status=Table.Status.FINISHED)
    return tables.annotate(taken=Count("seats")).order_by("-status", "-created_at")[:MOST_LISTED]

"""Deleting bots' logs once they have expired."""

from django.db import transaction
from django.utils import timezone

from games.models import SeatLog

_AT_ONCE = 200


def expire_seat_logs() -> int:
    """Drop the logs whose time is up, in short turns. The reason for a forfeit stays."""
    due = SeatLog.objects.filter(expires_at__lte=timezone.now())
    count = 0
    while ids := list(due.values_list("pk", flat=True)[:_AT_ONCE]):
        logs = SeatLog.objects.filter(pk__in=ids)
        with transaction.atomic():
            logs.filter(problem__isnull=True).delete()
            logs.update(log="", expires_at=None)
        count += len(ids)
    return count

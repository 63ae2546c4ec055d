"""The tables' clock. It runs in the web process, so it stops whenever players cannot play."""

import logging
import time
from contextlib import suppress
from datetime import timedelta

from django.utils import timezone

from common.errors import Conflict
from games.actions.no_shows import stop_waiting_for_players
from games.actions.table_play import give_time_back, stop_waiting
from games.models import Table

TICK_SECONDS = 0.25
# A longer gap between two ticks means that the site was down or stalled.
LONGEST_GAP_SECONDS = 2

logger = logging.getLogger(__name__)


class Clock:
    def __init__(self) -> None:
        self._last_tick: float | None = None

    def tick(self) -> None:
        """Act on the tables whose time is up, after giving back any time that the site lost."""
        due = Table.objects.filter(due_at__lte=timezone.now()).order_by("due_at")
        tables = list(due[:20])
        if self._last_tick is None:
            give_time_back(None)
        elif (gap := time.monotonic() - self._last_tick) > LONGEST_GAP_SECONDS:
            give_time_back(timedelta(seconds=gap))
        else:
            for table in tables:
                _act_on(table)
        self._last_tick = time.monotonic()


def _act_on(table: Table) -> None:
    try:
        # A conflict means that the player was just in time.
        with suppress(Conflict):
            if table.status == Table.Status.WAITING:
                stop_waiting_for_players(table)
            else:
                stop_waiting(table)
    except Exception:
        logger.exception("The clock could not act on a table, and will try again.")
        later = timezone.now() + timedelta(seconds=10)
        Table.objects.filter(pk=table.pk, revision=table.revision).update(due_at=later)

"""The one Celery task."""

import logging

from celery import shared_task
from celery.worker import state
from django.db import InterfaceError, OperationalError, close_old_connections

from games.workers import WORK_TASK
from sixtyfive.work import drain

# Short, so that ratings keep up with a long tournament and a worker stops promptly when asked.
TURN_SECONDS = 2

log = logging.getLogger(__name__)


@shared_task(name=WORK_TASK)
def work() -> None:
    """Do the queued work until none is left.

    It goes on by itself, since another message might wake a worker that cannot do the work.
    """
    try:
        while state.should_stop is None:
            # As before a request: the database may have been restarted since the last turn.
            close_old_connections()
            if not drain(TURN_SECONDS):
                return
    except (InterfaceError, OperationalError) as error:
        # Workers are woken every few seconds, so an outage gets a line and no traceback.
        log.warning("The database is unavailable, and the work waits: %s", error)

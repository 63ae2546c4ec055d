"""How queued work reaches the workers: wake-ups through the broker, and leases on rows."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any

from celery import current_app
from django.db import Error, connection, transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import timezone

WORK_TASK = "sixtyfive.work"
# Each woken worker drains the queue, so more messages than workers would do nothing.
MOST_WAKE_UPS = 8

logger = logging.getLogger(__name__)


def wake_workers(jobs: int = 1) -> None:
    """Wake the workers once the transaction has committed.

    A broker that is down fails nothing: the sweeper tries again.
    """

    def send() -> None:
        try:
            for _ in range(min(jobs, MOST_WAKE_UPS)):
                # With no expiry, or a worker whose clock is ahead would discard every message.
                current_app.send_task(WORK_TASK)
        except Exception as error:
            logger.warning("Could not wake the workers: %s", error)

    transaction.on_commit(send)


def unread_wake_ups() -> int:
    with current_app.connection_for_write() as broker:
        channel: Any = broker.default_channel
        declared = channel.queue_declare(current_app.conf.task_default_queue)
        return int(declared.message_count)


def database_now() -> datetime:
    if connection.vendor == "sqlite":
        return timezone.now()
    with connection.cursor() as cursor:
        cursor.execute("SELECT statement_timestamp()")
        now: datetime = cursor.fetchone()[0]
    return now


@contextmanager
def kept_ahead(row: QuerySet[Any], field: str, lease: timedelta) -> Iterator[None]:
    """While the block runs, keep the row's `field` about `lease` in the future."""
    done = threading.Event()

    def renew() -> None:
        while not done.wait(lease.total_seconds() / 5):
            try:
                row.update(**{field: Now() + lease})
            except Error as error:
                logger.warning("Could not renew the lease of a %s: %s", row.model.__name__, error)
            finally:
                connection.close()

    threading.Thread(target=renew, name="lease", daemon=True).start()
    try:
        yield
    finally:
        done.set()

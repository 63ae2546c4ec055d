"""The broker's only job: telling workers that the database holds something for them."""

import logging
from typing import Any

from celery import current_app
from django.db import transaction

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

"""A Celery worker that runs its tasks in its own process, so that nothing needs to fork."""

import logging
import os
import signal

from celery.worker import state
from django.conf import settings

from games.bots.sandbox import sandbox_state
from sixtyfive.celery import app
from sixtyfive.hosting.heartbeat import beating, process_name
from sixtyfive.hosting.spares import standing_by
from sixtyfive.models import Heartbeat

log = logging.getLogger(__name__)


def _stop_after_this_turn(number: int, frame: object) -> None:
    """Handle a signal by stopping the worker once its present work is done.

    A second Ctrl-C stops at once, and the match is played again later.
    """
    if state.should_stop is not None:
        raise KeyboardInterrupt
    state.should_stop = 0  # type: ignore[assignment]


def greeting() -> str:
    if settings.REDIS_URL:
        return "This worker is running. Press Ctrl-C to stop."
    return (
        "This worker is running. REDIS_URL is not set, so only a site whose data folder is "
        f"{settings.DATA_DIR} can give it work. Press Ctrl-C to stop."
    )


def work() -> int:
    """Run a worker and return its exit status, as Celery logs a fatal error and raises nothing."""
    if not (sandbox := sandbox_state()).runs_bots:
        log.warning("%s", sandbox.message)
    # `app.Worker` would also replace the log handlers, and with them the masking of secrets.
    worker = app.WorkController(
        hostname=f"worker@{process_name(os.getpid())}",
        pool_cls="solo",
        concurrency=1,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _stop_after_this_turn)
    with beating(Heartbeat.Role.WORKER), standing_by():
        worker.start()
    return int(worker.exitcode or 0)

"""A Celery worker that runs its tasks in its own process, so that nothing needs to fork.

A match cannot be interrupted, so spare threads take other people's work while a long one holds the
worker. Bots are charged CPU time, so playing more matches than there are cores costs no forfeit.
"""

import logging
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from celery.worker import state
from django.conf import settings
from django.db import InterfaceError, OperationalError, connection

from games.bots.sandbox import sandbox_state
from sixtyfive.celery import app
from sixtyfive.models import Heartbeat
from sixtyfive.workers import work
from sixtyfive.workers.heartbeat import beating, process_name

log = logging.getLogger(__name__)

SPARES = 2
_HELD_UP_SECONDS = 1.5
_LOOK_EVERY = 0.5


def run_worker() -> int:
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


def greeting() -> str:
    if settings.REDIS_URL:
        return "This worker is running. Press Ctrl-C to stop."
    return (
        "This worker is running. REDIS_URL is not set, so only a site whose data folder is "
        f"{settings.DATA_DIR} can give it work. Press Ctrl-C to stop."
    )


def _stop_after_this_turn(number: int, frame: object) -> None:
    """Handle a signal by stopping the worker once its present work is done.

    A second Ctrl-C stops at once, and the match is played again later.
    """
    if state.should_stop is not None:
        raise KeyboardInterrupt
    state.should_stop = 0  # type: ignore[assignment]


@contextmanager
def standing_by() -> Iterator[None]:
    """Run the spares during the block, then let them finish what they have begun."""
    stopped = threading.Event()
    threads = [
        threading.Thread(target=_stand_by, args=(stopped,), name="spare", daemon=True)
        for _ in range(SPARES)
    ]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stopped.set()
    for thread in threads:
        thread.join()


def _stand_by(stopped: threading.Event) -> None:
    while not stopped.wait(_LOOK_EVERY):
        try:
            while work.seconds_on_this_turn() > _HELD_UP_SECONDS and not stopped.is_set():
                if not work.ROTA.take_turn(spare=True):
                    break
            else:
                connection.close()
        except (InterfaceError, OperationalError):
            # The worker itself reports an outage.
            connection.close()
        except Exception:
            log.exception("A spare worker failed, and will try again.")
    connection.close()

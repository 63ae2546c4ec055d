"""Runs the chores. It needs no broker, since it is what makes up for a broker's losses."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from django.db import close_old_connections, connection

from sixtyfive.models import Heartbeat
from sixtyfive.workers.heartbeat import beating

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Chore:
    """A function that is harmless to repeat, and the seconds between two calls."""

    run: Callable[[], object]
    every: float


@contextmanager
def scheduling(chores: Sequence[Chore]) -> Iterator[None]:
    """Run the periodic jobs while the block runs.

    Each period has its own thread, so that a long backup never holds the sweeper up.
    """
    stopped = threading.Event()
    threads = [
        threading.Thread(
            target=_repeat,
            args=([chore for chore in chores if chore.every == every], every, stopped),
            name=f"chores every {every} s",
            daemon=True,
        )
        for every in {chore.every for chore in chores}
    ]
    with beating(Heartbeat.Role.SCHEDULER):
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            stopped.set()
            deadline = time.monotonic() + 3
            for thread in threads:
                thread.join(max(0, deadline - time.monotonic()))


def keep_repeating(chore: Chore) -> None:
    """Run one chore in a thread of this process, for as long as the process lives."""
    arguments = ([chore], chore.every, threading.Event())
    threading.Thread(target=_repeat, args=arguments, name=chore.run.__name__, daemon=True).start()


def _repeat(chores: list[Chore], every: float, stopped: threading.Event) -> None:
    last_errors: dict[Chore, str] = {}
    while not stopped.is_set():
        for chore in chores:
            try:
                close_old_connections()
                chore.run()
                last_errors.pop(chore, None)
            except Exception as error:
                # An outage is logged once, and not every few seconds for as long as it lasts.
                if last_errors.get(chore) != repr(error):
                    log.exception("%s failed, and will be tried again.", chore.run.__name__)
                last_errors[chore] = repr(error)
        stopped.wait(every)
    connection.close()

"""Signs of life: a row for the status page, and a file for a container's health check."""

import logging
import os
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.db.models.functions import Now

from sixtyfive.models import Heartbeat

log = logging.getLogger(__name__)


@contextmanager
def beating(role: Heartbeat.Role) -> Iterator[None]:
    """Report that this process is alive while the block runs.

    A thread does it, so that a worker in a long match still shows.
    """
    stopped = threading.Event()
    thread = threading.Thread(target=_beat, args=(role, stopped), name="heartbeat", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join(2)


def _beat(role: Heartbeat.Role, stopped: threading.Event) -> None:
    name = process_name(os.getpid())
    while not stopped.is_set():
        try:
            if not Heartbeat.objects.filter(role=role, name=name).update(seen_at=Now()):
                Heartbeat.objects.create(role=role, name=name, seen_at=Now())
            (settings.DATA_DIR / f"{role}.alive").touch()
        except (DatabaseError, OSError) as error:
            log.warning("The %s cannot report that it is alive: %s", role, error)
        connection.close()
        # All beat at the same moment, since each commit has the open pages checked again.
        every = Heartbeat.EVERY.total_seconds()
        stopped.wait(every - time.time() % every)
    with suppress(DatabaseError):
        Heartbeat.objects.filter(role=role, name=name).delete()
    connection.close()


def process_name(pid: int) -> str:
    return f"{socket.gethostname()}:{pid}"


def forget_the_dead() -> None:
    Heartbeat.objects.filter(seen_at__lt=Now() - timedelta(minutes=10)).delete()

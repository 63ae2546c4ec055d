"""Threads that stand in for a worker while one slow match holds it.

Bots are charged CPU time, so a match more than there are cores costs none of them a forfeit.
"""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import InterfaceError, OperationalError, connection

from sixtyfive import work

log = logging.getLogger(__name__)

SPARES = 2
_HELD_UP_SECONDS = 1.5
_LOOK_EVERY = 0.5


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

"""A restore that was asked for in the browser.

The web server cannot replace the database that it serves. It leaves an order in the data folder,
and `serve` carries it out: it rehearses the backup, stops the site, and starts it again. The
outcome stays in the folder, where the page that waits for it reads it.
"""

import json
import logging
import secrets
import shutil
import socket
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import IO, Literal

import psutil
from django.conf import settings
from filelock import FileLock

from sixtyfive.backups.folders import backups_folder, read_note, write_note
from sixtyfive.backups.restoring import check_archive, read_manifest, rehearsal, take_over
from sixtyfive.data_folder import replacing
from sixtyfive.models import Heartbeat

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Order:
    # Whoever knows it may read the outcome, since a restore logs everyone out.
    ticket: str
    actor: int | None
    state: Literal["waiting", "done", "failed", "others_run"] = "waiting"
    detail: str = ""


def last_order() -> Order | None:
    note = read_note("restore")
    return Order(**json.loads(note)) if note else None


def waiting_order() -> Order | None:
    order = last_order()
    return order if order and order.state == "waiting" else None


def _save(order: Order) -> None:
    write_note("restore", json.dumps(asdict(order)))


def _file() -> Path:
    return backups_folder() / ".to-restore"


def place_order(backup: IO[bytes], actor: int | None) -> Order | None:
    """Check a backup and leave it for `serve`. Returns None if another restore is under way."""
    backups_folder().mkdir(exist_ok=True)
    with FileLock(settings.DATA_DIR / "restore.lock"):
        if waiting_order():
            return None
        with replacing(_file()) as draft:
            with draft.open("wb") as copy:
                shutil.copyfileobj(backup, copy)
            check_archive(draft)
        order = Order(secrets.token_urlsafe(16), actor)
        _save(order)
    return order


def drop_order() -> None:
    """Give up an order that an earlier start left, since nobody expects it any more."""
    if order := waiting_order():
        _file().unlink(missing_ok=True)
        _save(replace(order, state="failed", detail="The site was stopped."))


def carry_out(order: Order, stop_site: Callable[[], None]) -> None:
    """Restore the backup. The site is stopped only once the rehearsal has succeeded."""
    try:
        if others := _running_apart():
            outcome = replace(order, state="others_run", detail=", ".join(others))
        else:
            manifest = read_manifest(_file())
            with rehearsal(_file()) as rehearsed:
                # The browser must have its waiting page before the web server goes.
                time.sleep(2)
                stop_site()
                take_over(rehearsed, manifest, order.actor, in_place=True)
            outcome = replace(order, state="done")
    except Exception as error:
        log.exception("The backup was not restored.")
        outcome = replace(order, state="failed", detail=str(error))
    _file().unlink(missing_ok=True)
    _save(outcome)


def _running_apart() -> list[str]:
    """The workers and schedulers that this process did not start, and so cannot stop."""
    serve = psutil.Process()
    ours = {serve.pid, *(child.pid for child in serve.children(recursive=True))}
    apart = []
    for beat in Heartbeat.alive():
        host, _, pid = beat.name.rpartition(":")
        if host != socket.gethostname() or (int(pid) not in ours and psutil.pid_exists(int(pid))):
            apart.append(str(beat))
    return apart

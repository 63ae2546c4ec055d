"""What the scheduler does, and how often."""

import shutil
import time

from django.conf import settings
from django.core.management import call_command

from sixtyfive.backups.saving import back_up_daily
from sixtyfive.middleware.act_once import forget_old_receipts
from sixtyfive.workers import work
from sixtyfive.workers.heartbeat import forget_the_dead
from sixtyfive.workers.scheduler import Chore

_MINUTE = 60
_DAY = 24 * 60 * _MINUTE


def clear_old_sessions() -> None:
    call_command("clearsessions")


def clear_leftovers() -> None:
    """Remove what a backup or a restore was writing when it was killed."""
    for pattern in (".snapshot-*", ".restore-*", "backups/.*.part"):
        for path in settings.DATA_DIR.glob(pattern):
            if path.stat().st_mtime < time.time() - _DAY:
                shutil.rmtree(path) if path.is_dir() else path.unlink()


CHORES = [
    *(Chore(run, every) for run, every in work.CHORES),
    Chore(back_up_daily, every=10 * _MINUTE),
    Chore(clear_leftovers, every=10 * _MINUTE),
    Chore(clear_old_sessions, every=10 * _MINUTE),
    Chore(forget_old_receipts, every=10 * _MINUTE),
    Chore(forget_the_dead, every=10 * _MINUTE),
]

"""The backups that the site makes by itself and keeps in its data folder."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal, Self

from django.conf import settings
from django.utils import timezone

from sixtyfive.backups.saving import save_backup
from sixtyfive.models import BackupLog

Occasion = Literal["daily", "manual", "upgrade", "restore"]

# How many are kept of each occasion. They are counted apart, so that a week of daily backups never
# pushes out the one made before an upgrade.
KEPT: dict[Occasion, int] = {"daily": 7, "manual": 3, "upgrade": 3, "restore": 3}


@dataclass(frozen=True, order=True)
class KeptBackup:
    made_at: datetime
    path: Path
    size: int

    @classmethod
    def at(cls, path: Path) -> Self:
        stat = path.stat()
        return cls(datetime.fromtimestamp(stat.st_mtime, UTC), path, stat.st_size)

    @property
    def name(self) -> str:
        return self.path.name


def backups_folder() -> Path:
    return Path(settings.DATA_DIR, "backups")


def kept_backups(occasion: Occasion | Literal["*"] = "*") -> list[KeptBackup]:
    """The backups in the data folder, the newest first."""
    paths = backups_folder().glob(f"sixtyfive-*-{occasion}.zip")
    return sorted(map(KeptBackup.at, paths), reverse=True)


def keep_backup(occasion: Occasion) -> Path:
    """Make a backup in the data folder, and delete the oldest ones of the same occasion."""
    backups_folder().mkdir(exist_ok=True)
    path = backups_folder() / f"sixtyfive-{timezone.now():%Y-%m-%d-%H%M%S}-{occasion}.zip"
    save_backup(path)
    # A clock that was set back must not make the new one look like the oldest.
    earlier = [backup for backup in kept_backups(occasion) if backup.path != path]
    for backup in earlier[KEPT[occasion] - 1 :]:
        backup.path.unlink(missing_ok=True)
    return path


def back_up_daily() -> None:
    """Make a daily backup, unless one is less than a day old.

    It goes by the files' age and not by the hour, since a laptop is seldom on at night.
    """
    now = timezone.now()
    if all(abs(now - backup.made_at) >= timedelta(days=1) for backup in kept_backups("daily")):
        keep_backup("daily")
        BackupLog.objects.create()

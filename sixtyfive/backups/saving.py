"""Writes backups, and looks after those that the site keeps in its data folder.

A backup is a zip of `manifest.json` and one file of JSON lines per table.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, Self
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone

from sixtyfive.backups.database import (
    applied_migrations,
    columns,
    fresh_connection,
    read_rows,
    refuse_newer,
    scratch_database,
    tables_at,
)
from sixtyfive.data_folder import replacing
from sixtyfive.models import BackupLog

FORMAT = 1
MANIFEST = "manifest.json"

Occasion = Literal["daily", "manual", "upgrade", "restore"]

# How many are kept of each occasion. They are counted apart, so that a week of daily backups never
# pushes out the one made before an upgrade.
KEPT: dict[Occasion, int] = {"daily": 7, "manual": 3, "upgrade": 3, "restore": 3}


def save_backup(path: Path) -> None:
    """Save the site as it is at one instant. The file appears whole or not at all."""
    with replacing(path) as draft, fresh_connection(), _snapshot():
        write_archive(draft)


def write_archive(path: Path) -> None:
    migrations = applied_migrations()
    refuse_newer(migrations, "The site's database")
    tables = {}
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for label, table in sorted(tables_at(migrations).items()):
            rows = 0
            with archive.open(f"{label}.jsonl", "w", force_zip64=True) as member:
                for line in read_rows(table):
                    member.write(line)
                    rows += 1
            tables[label] = {"columns": columns(table), "rows": rows}
        manifest = {
            "format": FORMAT,
            "version": version("sixtyfive"),
            "made_at": timezone.now().isoformat(timespec="seconds"),
            "migrations": sorted(migrations),
            "tables": tables,
        }
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))


@contextmanager
def _snapshot() -> Iterator[None]:
    """Make the queries inside the block see the database as it is at one instant."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
        return
    # A long read would hold SQLite's writers up, so the slow part works on a copy. The copy is
    # taken in one step, because a stepped one starts again at every write.
    with TemporaryDirectory(prefix=".snapshot-", dir=settings.DATA_DIR) as folder:
        path = Path(folder, "snapshot.sqlite3")
        connection.ensure_connection()
        with connection.wrap_database_errors, closing(sqlite3.connect(path)) as copy:
            copy.execute("PRAGMA synchronous=OFF")
            connection.connection.backup(copy, progress=_give_up_if_busy)
        with scratch_database(path):
            yield


def _give_up_if_busy(status: int, remaining: int, total: int) -> None:
    """Stop a copy that found the database locked.

    SQLite has already waited for its timeout, and Python would try again for ever.
    """
    if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        raise sqlite3.OperationalError("database is locked")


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

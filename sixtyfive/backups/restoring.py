"""Restores a backup into a scratch database, and only then puts it in the site's place."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.db import DatabaseError, connection
from django.utils import timezone

from sixtyfive.backups.loading import rebuild_from, replace_rows
from sixtyfive.backups.saving import write_archive
from sixtyfive.backups.scratch import scratch_database
from sixtyfive.backups.shelf import keep_backup
from sixtyfive.hosting.errors import HostingError
from sixtyfive.hosting.upgrade import upgrade
from sixtyfive.models import Heartbeat


@contextmanager
def rehearsal(backup: Path) -> Iterator[Path]:
    """Restore a backup into a temporary SQLite file, upgrade it, and yield that file's path."""
    with TemporaryDirectory(prefix=".restore-", dir=settings.DATA_DIR) as folder:
        database = Path(folder, "site.sqlite3")
        database.touch(mode=0o600)
        with scratch_database(database):
            rebuild_from(backup)
        yield database


def site_exists() -> bool:
    """Whether the database holds an account or a club.

    A SQLite file that is too damaged to tell counts as holding one.
    """
    try:
        tables = {"clubs_user", "clubs_club"} & set(connection.introspection.table_names())
        with connection.cursor() as cursor:
            for table in tables:
                cursor.execute(f"SELECT 1 FROM {table} LIMIT 1")
                if cursor.fetchone():
                    return True
    except DatabaseError:
        if connection.vendor != "sqlite":
            raise
        return True
    return False


def refuse_if_running() -> None:
    if running := _running():
        raise HostingError(
            f"The site is running ({', '.join(running)}). Stop it, then restore. "
            "A process that was killed counts as running for up to a minute."
        )


def take_over(rehearsed: Path) -> Path | None:
    """Make the rehearsed database the site's. Returns where the former site was kept, if any."""
    refuse_if_running()
    if connection.vendor == "sqlite":
        return _take_over_sqlite(rehearsed)
    upgrade()
    former = keep_backup("restore") if site_exists() else None
    upgraded = rehearsed.with_suffix(".zip")
    with scratch_database(rehearsed):
        write_archive(upgraded)
    replace_rows(upgraded)
    return former


def _running() -> list[str]:
    """The names of the workers and schedulers that are running.

    Those that were started apart from `serve` hold no lock on the data folder.
    """
    try:
        return [str(beat) for beat in Heartbeat.alive()]
    except DatabaseError:
        # An empty database, or a damaged one.
        return []


def _take_over_sqlite(rehearsed: Path) -> Path | None:
    """Replace the site's SQLite file with the rehearsed one, which works on a damaged site too."""
    database = Path(connection.settings_dict["NAME"])
    with rehearsed.open("rb+") as written:
        os.fsync(written.fileno())
    aside = database.with_name(f"replaced-{timezone.now():%Y-%m-%d-%H%M%S}.sqlite3")
    former = None
    if site_exists():
        try:
            former = keep_backup("restore")
        except (DatabaseError, HostingError):
            former = aside
    connection.close()
    # A journal that was left behind would be played into the new file.
    for suffix in ("", "-journal", "-wal", "-shm"):
        part = Path(f"{database}{suffix}")
        if former == aside and part.exists():
            part.replace(f"{aside}{suffix}")
        elif suffix:
            part.unlink(missing_ok=True)
    rehearsed.replace(database)
    return former

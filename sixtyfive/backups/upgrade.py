"""Brings the database up to date, one process at a time and after a backup."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from filelock import FileLock

from sixtyfive.backups.database import applied_migrations, is_up_to_date
from sixtyfive.backups.saving import keep_backup
from sixtyfive.data_folder import HostingError

_ADVISORY_LOCK = 65


def upgrade() -> None:
    if is_up_to_date():
        return
    _require_utf8()
    with _alone():
        if is_up_to_date():
            return
        if applied_migrations():
            keep_backup("upgrade")
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def _require_utf8() -> None:
    """Refuse a PostgreSQL database that is not in UTF8.

    A server installed with no locale defaults to SQL_ASCII, whose JSON refuses any accent.
    """
    if connection.vendor != "postgresql":
        return
    with connection.cursor() as cursor:
        cursor.execute("SHOW server_encoding")
        (encoding,) = cursor.fetchone()
    if encoding != "UTF8":
        raise HostingError(
            f"The database at DATABASE_URL has the encoding {encoding}, and names need UTF8. "
            "Create it with `createdb --encoding UTF8 --template template0`."
        )


@contextmanager
def _alone() -> Iterator[None]:
    """Wait until no other process is upgrading, and keep the others out during the block."""
    if connection.vendor != "postgresql":
        with FileLock(settings.DATA_DIR / "upgrade.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_ADVISORY_LOCK])
    try:
        yield
    finally:
        # The lock ends with the session.
        connection.close()

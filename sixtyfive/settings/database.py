"""SQLite in the data folder, or PostgreSQL at DATABASE_URL."""

import sqlite3
from contextlib import suppress
from typing import Any

from django.core.exceptions import ImproperlyConfigured

from sixtyfive.settings.base import DATA_DIR, env

# At both ends. By default a machine that loses power keeps its locks for over two hours, and a
# query that waits for a server that has vanished waits as long. These make it about a minute.
_KEEPALIVES = {
    "keepalives_idle": 30,
    "keepalives_interval": 10,
    "keepalives_count": 3,
    "tcp_user_timeout": 60_000,
}


def wal_is_safe(version: tuple[int, int, int]) -> bool:
    """Whether this SQLite can safely use a write-ahead log.

    Older releases can corrupt a write-ahead log that several processes write to.
    """
    backports = {(3, 44): 6, (3, 50): 7}
    return version >= (3, 51, 3) or version[2] >= backports.get(version[:2], 1000)


def _sqlite() -> dict[str, Any]:
    journal = "WAL" if wal_is_safe(sqlite3.sqlite_version_info) else "DELETE"
    pragmas = [
        f"journal_mode={journal}",
        # With FULL, a power cut can bring a deleted journal back, and undo the last commit.
        "synchronous=EXTRA",
        # On macOS a plain fsync leaves the data in the drive's cache.
        "fullfsync=ON",
        # Without WAL, a large transaction that spills to disk locks readers out until it ends.
        "cache_spill=OFF",
    ]
    path = DATA_DIR / "site.sqlite3"
    # Private even in a folder that is not. SQLite gives its journals the same mode.
    with suppress(FileExistsError):
        path.touch(mode=0o600, exist_ok=False)
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": str(path),
        "OPTIONS": {
            # SQLite has no row locks: taking the write lock at BEGIN stands in for them.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "; ".join(f"PRAGMA {pragma}" for pragma in pragmas),
        },
    }


def _postgresql(url: str) -> dict[str, Any]:
    database: dict[str, Any] = {}
    if url.startswith(("postgres://", "postgresql://")):
        with suppress(ValueError):
            database = env.db_url_config(url)
    if not database.get("NAME"):
        raise ImproperlyConfigured(
            "DATABASE_URL must look like postgres://user:password@host:5432/name, with any "
            "punctuation in the password percent-encoded. Leave it unset for SQLite."
        )
    options = {"connect_timeout": 5, **_KEEPALIVES, **database.get("OPTIONS", {})}
    session = [
        # Conditional updates and row locks count on it, and Django takes the server's default.
        r"-c default_transaction_isolation=read\ committed",
        *(f"-c tcp_{name.removeprefix('tcp_')}={value}" for name, value in _KEEPALIVES.items()),
        options.get("options", ""),
    ]
    database["OPTIONS"] = {**options, "options": " ".join(session)}
    return database


_url = env.str("DATABASE_URL", "")

DATABASES = {
    "default": {
        **(_postgresql(_url) if _url else _sqlite()),
        "CONN_MAX_AGE": 600,
        "CONN_HEALTH_CHECKS": True,
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# In the web process and not in Redis, so that pages and score entry outlive the broker.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 5000},
    }
}

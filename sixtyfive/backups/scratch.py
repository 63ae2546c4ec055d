"""Connections that stand in for the site's own while a backup is written or tried."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.utils import ConnectionHandler


def scratch_database(path: Path) -> AbstractContextManager[None]:
    """Use the SQLite file at `path` as the default database inside the block."""
    options = {"init_command": "PRAGMA synchronous=OFF"}
    settings = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(path), "OPTIONS": options}
    return _as_default(ConnectionHandler({DEFAULT_DB_ALIAS: settings})[DEFAULT_DB_ALIAS])


def fresh_connection() -> AbstractContextManager[None]:
    """Use a new connection to the site's database, outside any transaction of the caller's."""
    return _as_default(connections.create_connection(DEFAULT_DB_ALIAS))


@contextmanager
def _as_default(other: BaseDatabaseWrapper) -> Iterator[None]:
    """Use `other` as the default database inside the block, in this thread only.

    A second alias would not do: a data migration that forgot `using()` would write to the site.
    """
    site = connections[DEFAULT_DB_ALIAS]
    connections[DEFAULT_DB_ALIAS] = other
    try:
        yield
    finally:
        connections[DEFAULT_DB_ALIAS] = site
        other.close()

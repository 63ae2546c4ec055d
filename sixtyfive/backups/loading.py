"""Reads a backup file into a database."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from sixtyfive.backups.saving import FORMAT, MANIFEST
from sixtyfive.backups.tables import tables_at, write_rows
from sixtyfive.hosting.errors import HostingError
from sixtyfive.hosting.schema import Migration, known_migrations, refuse_newer

_BAD_ZIP = (BadZipFile, zlib.error, EOFError, RuntimeError)
_BAD_JSON = (LookupError, TypeError, ValueError, AttributeError, OverflowError)
_BAD_ROWS = (ValidationError, DataError, IntegrityError)


@dataclass(frozen=True)
class Manifest:
    made_at: str
    migrations: set[Migration]
    columns: dict[str, list[str]]
    rows: dict[str, int]


@contextmanager
def _reading(part: str) -> Iterator[None]:
    """Report any sign of a damaged file as a `HostingError` that names the part being read."""
    try:
        yield
    except (*_BAD_ZIP, *_BAD_JSON, *_BAD_ROWS) as error:
        raise HostingError(
            f"The file is damaged, or is not a sixtyfive backup ({part}: {error}). "
            "Nothing was changed."
        ) from error


def read_manifest(path: Path) -> Manifest:
    with _reading(MANIFEST), ZipFile(path) as archive:
        if any(part.compress_type not in (ZIP_DEFLATED, ZIP_STORED) for part in archive.infolist()):
            raise ValueError("unknown compression")
        fields = json.loads(archive.read(MANIFEST))
        if fields["format"] > FORMAT:
            raise HostingError(
                "The backup was written by a newer version of sixtyfive. "
                "Install that version or a later one. Nothing was changed."
            )
        manifest = Manifest(
            made_at=fields["made_at"],
            migrations={(app, name) for app, name in fields["migrations"]},
            columns={label: table["columns"] for label, table in fields["tables"].items()},
            rows={label: table["rows"] for label, table in fields["tables"].items()},
        )
        if not manifest.migrations & known_migrations() or not manifest.rows:
            raise ValueError("it lists no tables")
    refuse_newer(manifest.migrations, "The backup")
    return manifest


def rebuild_from(path: Path) -> None:
    """Build an empty database as it was at the backup, fill it, and upgrade it to this version."""
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    then = sorted(read_manifest(path).migrations & set(graph.nodes))
    steps = dict.fromkeys(step for target in then for step in graph.forwards_plan(target))
    executor.migrate(then, plan=[(graph.nodes[step], False) for step in steps])
    replace_rows(path)
    call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def replace_rows(path: Path) -> None:
    """Replace every row, in one transaction, in a database that has the backup's tables."""
    manifest = read_manifest(path)
    tables = tables_at(manifest.migrations)
    everything = connection.introspection.django_table_names(only_existing=True)
    names = sorted({*everything, *(table._meta.db_table for table in tables.values())})
    with _reading("links between rows"), ZipFile(path) as archive, transaction.atomic():
        _execute(connection.ops.sql_flush(no_style(), names, allow_cascade=True))
        for label, table in tables.items():
            with _reading(label), archive.open(f"{label}.jsonl") as lines:
                found = write_rows(table, manifest.columns[label], lines)
                if found != manifest.rows[label]:
                    raise ValueError(f"{found} rows where {manifest.rows[label]} were saved")
        _execute(connection.ops.sequence_reset_sql(no_style(), list(tables.values())))


def _execute(statements: list[str]) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)

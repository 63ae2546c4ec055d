"""Which migrations a database has had, compared with those that this version knows."""

from collections.abc import Iterable

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from sixtyfive.data_folder import HostingError

Migration = tuple[str, str]


def applied_migrations() -> set[Migration]:
    return set(MigrationRecorder(connection).applied_migrations())


def known_migrations() -> set[Migration]:
    return set(MigrationLoader(None).disk_migrations)


def refuse_newer(migrations: Iterable[Migration], subject: str) -> None:
    known = known_migrations()
    # What is left of a library that the site no longer uses does no harm.
    apps = {app for app, _ in known}
    unknown = sorted(f"{app}.{name}" for app, name in set(migrations) - known if app in apps)
    if unknown:
        raise HostingError(
            f"{subject} was written by a newer version of sixtyfive (it has the migration "
            f"{unknown[0]}). Install that version or a later one. Nothing was changed."
        )


def is_up_to_date() -> bool:
    applied = applied_migrations()
    refuse_newer(applied, "The site's database")
    return known_migrations() <= applied

"""`sixtyfive backup`: saves the site to a file."""

from pathlib import Path
from zipfile import ZipFile, is_zipfile

import click

from sixtyfive.cli.site import load_django, plain_errors
from sixtyfive.data_folder import HostingError, data_folder


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Save the whole site to FILE, a zip. The site may be running."""
    load_django()
    from sixtyfive.backups.saving import save_backup
    from sixtyfive.backups.schema import applied_migrations, is_up_to_date
    from sixtyfive.models import BackupLog

    with plain_errors():
        if not file.parent.is_dir():
            raise HostingError(f"The folder {file.parent} does not exist.")
        if file.exists() and not _may_replace(file):
            raise HostingError(f"{file} exists and is not a backup. Choose another name.")
        if not applied_migrations():
            raise HostingError(
                f"There is no site to back up (data folder: {data_folder()}). "
                "Set SIXTYFIVE_DATA and DATABASE_URL as for `sixtyfive serve`."
            )
        save_backup(file)
        if is_up_to_date():
            BackupLog.objects.create()
    click.echo(f"Saved the site to {file}. It holds password hashes: keep it private.", err=True)


def _may_replace(file: Path) -> bool:
    from sixtyfive.backups.saving import MANIFEST

    if not file.is_file():
        return False
    if not is_zipfile(file):
        return file.stat().st_size == 0
    with ZipFile(file) as archive:
        return MANIFEST in archive.namelist()

"""`sixtyfive backup` and `sixtyfive restore`: the whole site, to a file and from one."""

import sys
from pathlib import Path
from zipfile import ZipFile, is_zipfile

import click

from sixtyfive.cli.site import load_django, plain_errors
from sixtyfive.data_folder import HostingError, claim_data_folder, data_folder


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Save the whole site to FILE, a zip. The site may be running."""
    load_django()
    from sixtyfive.backups.database import applied_migrations, is_up_to_date
    from sixtyfive.backups.saving import save_backup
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


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Replace an existing site without asking.")
@click.option("--check", is_flag=True, help="Only check that the file can be restored.")
def restore(file: Path, replace: bool, check: bool) -> None:
    """Load the site from FILE, made by `sixtyfive backup`. Stop the site first."""
    load_django()
    from sixtyfive.backups.database import site_exists
    from sixtyfive.backups.restoring import (
        read_manifest,
        refuse_if_running,
        rehearsal,
        take_over,
    )

    with plain_errors():
        manifest = read_manifest(file)
        made_at = manifest.made_at.isoformat()
        if check:
            with rehearsal(file):
                click.echo(f"The backup of {made_at} is whole.", err=True)
            return
        # The rehearsal is the slow part, so every other reason to refuse is looked at first.
        with claim_data_folder("Stop it, then restore."):
            refuse_if_running()
            if site_exists() and not replace:
                _confirm_replacing(made_at)
            with rehearsal(file) as rehearsed:
                refuse_if_running()
                former = take_over(rehearsed, manifest)
    if former:
        click.echo(f"The former site is kept in {former}.", err=True)
    click.echo(f"Restored the site as it was on {made_at}.", err=True)


def _may_replace(file: Path) -> bool:
    from sixtyfive.backups.saving import MANIFEST

    if not file.is_file():
        return False
    if not is_zipfile(file):
        return file.stat().st_size == 0
    with ZipFile(file) as archive:
        return MANIFEST in archive.namelist()


def _confirm_replacing(made_at: str) -> None:
    if not sys.stdin.isatty():
        raise HostingError("There is already a site here. Add --replace to replace it.")
    question = f"There is already a site here. Replace it with the backup of {made_at}?"
    click.confirm(question, abort=True, err=True)

"""`sixtyfive restore`: loads a backup into the site."""

import sys
from pathlib import Path

import click

from sixtyfive.cli.site import load_django, plain_errors
from sixtyfive.data_folder import HostingError, claim_data_folder


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Replace an existing site without asking.")
@click.option("--check", is_flag=True, help="Only check that the file can be restored.")
def command(file: Path, replace: bool, check: bool) -> None:
    """Load the site from FILE, made by `sixtyfive backup`. Stop the site first."""
    load_django()
    from sixtyfive.backups.restoring import (
        read_manifest,
        refuse_if_running,
        rehearsal,
        site_exists,
        take_over,
    )

    with plain_errors():
        made_at = read_manifest(file).made_at
        if check:
            with rehearsal(file):
                click.echo(f"The backup of {made_at} is whole.", err=True)
            return
        # The rehearsal is the slow part, so every other reason to refuse is looked at first.
        with claim_data_folder("Stop it, then restore."):
            refuse_if_running()
            if site_exists() and not replace:
                _ask(made_at)
            with rehearsal(file) as rehearsed:
                former = take_over(rehearsed)
    if former:
        click.echo(f"The former site is kept in {former}.", err=True)
    click.echo(f"Restored the site as it was on {made_at}.", err=True)


def _ask(made_at: str) -> None:
    if not sys.stdin.isatty():
        raise HostingError("There is already a site here. Add --replace to replace it.")
    question = f"There is already a site here. Replace it with the backup of {made_at}?"
    click.confirm(question, abort=True, err=True)

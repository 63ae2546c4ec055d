"""Upgrades the database for `serve`, in a process of its own.

Migrating takes some 40 MB that Python never gives back, and `serve` runs for months.
"""

import subprocess
import sys

import click

from sixtyfive.cli.site import open_site


def upgrade_in_a_child() -> None:
    """Bring the database up to date, or exit once the child has said why it could not."""
    from sixtyfive.backups.schema import is_up_to_date

    if not is_up_to_date() and subprocess.call([sys.executable, "-P", "-m", __name__]):
        sys.exit(1)


if __name__ == "__main__":
    click.command()(open_site)()

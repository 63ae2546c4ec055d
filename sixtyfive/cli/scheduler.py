"""`sixtyfive scheduler`: runs the periodic jobs."""

import time

import click

from sixtyfive.cli.site import load_django, wait_for_upgrade
from sixtyfive.server.supervisor import until_stopped


@click.command()
def command() -> None:
    """Run the sweeper and the daily backup, for a site served with --no-scheduler."""
    with until_stopped():
        load_django()
        wait_for_upgrade()
        from sixtyfive.workers.chores import CHORES
        from sixtyfive.workers.scheduler import scheduling

        with scheduling(CHORES):
            while True:
                time.sleep(1)

"""`sixtyfive worker`: runs a worker, which plays the queued matches."""

import sys

import click

from sixtyfive.cli.site import load_django, wait_for_upgrade
from sixtyfive.server.supervisor import die_with_supervisor, until_stopped


@click.command()
def command() -> None:
    """Run one worker, which plays one match at a time unless that holds up someone else's.

    On another machine it needs only the site's DATABASE_URL and REDIS_URL.
    """
    supervised = die_with_supervisor()
    with until_stopped():
        load_django()
        wait_for_upgrade()
        from sixtyfive.workers.worker import greeting, run_worker

        if not supervised:
            click.echo(greeting(), err=True)
        sys.exit(run_worker())

"""`sixtyfive serve`, once the database is ready."""

import shutil
import time
from contextlib import ExitStack

import click
from django.conf import settings
from django.db import connection

from games.bots.queue import requeue_all
from sixtyfive.hosting.addresses import is_ready, url
from sixtyfive.hosting.chores import CHORES
from sixtyfive.hosting.errors import HostingError
from sixtyfive.hosting.greeting import greeting
from sixtyfive.hosting.scheduler import scheduling
from sixtyfive.hosting.supervisor import Child, stop


def serve(
    host: str, port: int, addresses: list[str], *, workers: int, scheduler: bool, demo: bool
) -> None:
    """Run until interrupted. `addresses` are where phones reach the site."""
    if not settings.REDIS_URL:
        # The last start's workers are gone, and the rows say what is left to do.
        shutil.rmtree(settings.QUEUE_DIR, ignore_errors=True)
        requeue_all()
    children: list[Child] = []
    with ExitStack() as stack:
        stack.callback(stop, children)
        web = Child("web server", "sixtyfive.hosting.web", host, str(port))
        children.append(web)
        first_page = _create_demo() if demo else None
        children.extend(Child("worker", "sixtyfive", "worker") for _ in range(workers))
        text = greeting(url(host, port), addresses, demo=demo, first_page=first_page)
        connection.close()
        while not is_ready(host, port):
            if web.process.poll() is not None:
                raise HostingError("The web server did not start. Its error is shown above.")
            time.sleep(0.1)
        if scheduler:
            stack.enter_context(scheduling(CHORES))
        click.echo(text)
        while True:
            time.sleep(0.2)
            for child in children:
                child.keep_running()


def _create_demo() -> str | None:
    from sixtyfive.demo import create_demo

    return create_demo()

"""`sixtyfive serve`, once the database is ready."""

import os
import shutil
import time
from contextlib import ExitStack
from tempfile import TemporaryDirectory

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

_SECONDS_TO_START = 180


def serve(
    host: str,
    port: int,
    addresses: list[str],
    *,
    workers: int,
    scheduler: bool,
    demo: bool,
    web: int = 1,
) -> None:
    """Run until interrupted. `addresses` are where phones reach the site."""
    if not settings.REDIS_URL:
        # The last start's workers are gone, and the rows say what is left to do.
        shutil.rmtree(settings.QUEUE_DIR, ignore_errors=True)
        requeue_all()
    children: list[Child] = []
    with ExitStack() as stack:
        if web > 1:
            figures = TemporaryDirectory(prefix="sixtyfive-metrics-", ignore_cleanup_errors=True)
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = stack.enter_context(figures)
        stack.callback(stop, children)
        os.environ["SIXTYFIVE_START_ID"] = settings.START_ID
        arguments = [host, str(port), *(["shared"] if web > 1 else [])]
        for _ in range(web):
            children.append(Child("web server", "sixtyfive.hosting.web", *arguments))
        first_page = _create_demo() if demo else None
        children.extend(Child("worker", "sixtyfive", "worker") for _ in range(workers))
        text = greeting(url(host, port), addresses, demo=demo, first_page=first_page)
        connection.close()
        _wait_until_ready(host, port, children[:web])
        if scheduler:
            stack.enter_context(scheduling(CHORES))
        click.echo(text)
        while True:
            time.sleep(0.2)
            for child in children:
                child.keep_running()


def _wait_until_ready(host: str, port: int, servers: list[Child]) -> None:
    deadline = time.monotonic() + _SECONDS_TO_START
    while not is_ready(host, port):
        if any(server.process.poll() is not None for server in servers):
            raise HostingError("The web server did not start. Its error is shown above.")
        if time.monotonic() > deadline:
            raise HostingError(
                f"The site did not answer at {url(host, port)} within {_SECONDS_TO_START} seconds. "
                "Another program or a firewall may be in the way: choose another --port."
            )
        time.sleep(0.1)


def _create_demo() -> str | None:
    from sixtyfive.demo import create_demo

    return create_demo()

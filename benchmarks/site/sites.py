"""Real sites for the benchmarks, in folders that are thrown away."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import requests

from tests.support.serving import Site, new_database, wait_for

ROOT = Path(__file__).resolve().parents[2]
FILL = """
import django, sys
django.setup()
from benchmarks.site.filling import fill
fill(int(sys.argv[1]))
"""


def is_answering(site: Site) -> bool:
    with suppress(requests.ConnectionError):
        return site.api().get("clubs/").ok
    return False


@contextmanager
def empty_site() -> Iterator[Site]:
    """Make an empty site, on SQLite or in a database of its own on the server at DATABASE_URL."""
    with ExitStack() as stack:
        environment = {}
        if server := os.environ.get("DATABASE_URL"):
            environment["DATABASE_URL"] = stack.enter_context(new_database(server))
        site = Site(stack.enter_context(TemporaryDirectory()), **environment)
        stack.callback(site.stop)
        yield site


@contextmanager
def filled_site(matches: int, kept_in: Path | None) -> Iterator[tuple[Site, dict[str, Any]]]:
    """Start a site with a long past, and yield it with the ids of its rows.

    On SQLite, `kept_in` names a folder that keeps the filled database for the next run.
    """
    with empty_site() as site:
        kept = kept_in / str(matches) if kept_in and not os.environ.get("DATABASE_URL") else None
        if kept and kept.exists():
            shutil.copytree(kept, site.data)
        else:
            site.add_user("first")
            command = [sys.executable, "-c", FILL, str(matches)]
            subprocess.run(command, cwd=ROOT, env=site.environment, check=True)
            # A site's first start makes its daily backup, which is not what is being timed.
            site.start()
            wait_for(lambda: list(site.data.glob("backups/*-daily.zip")), 3600)
            site.stop()
            if kept:
                shutil.copytree(site.data, kept)
        site.start()
        yield site, json.loads((site.data / "ids.json").read_text())

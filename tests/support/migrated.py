"""An empty, migrated database, which is made once and then copied.

Running every migration takes seconds, and each real site and each test process would repeat it.
"""

import atexit
import hashlib
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import psycopg
from filelock import FileLock

from tests.support.serving import new_database

ROOT = Path(__file__).parents[2]
CACHE = ROOT / ".pytest_cache" / "migrated"


def skip_migrations(site):
    """Give a real site a migrated database, unless its own has been used."""
    if url := site.environment.get("DATABASE_URL"):
        with psycopg.connect(url) as database:
            if database.execute("SELECT to_regclass('django_migrations')").fetchone()[0]:
                return
        name = urlsplit(url).path[1:]
        with psycopg.connect(os.environ["SIXTYFIVE_TEST_DATABASE_URL"], autocommit=True) as server:
            server.execute(f"DROP DATABASE {name}")
            server.execute(f"CREATE DATABASE {name} TEMPLATE {migrated_template()}")
    elif not (site.data / "site.sqlite3").exists():
        site.data.mkdir(mode=0o700, parents=True, exist_ok=True)
        copy_migrated_database(site.data / "site.sqlite3")


@cache
def migrated_template():
    """The name of a migrated PostgreSQL database, which lasts as long as this process."""
    stack = ExitStack()
    atexit.register(stack.close)
    url = stack.enter_context(new_database(os.environ["SIXTYFIVE_TEST_DATABASE_URL"]))
    _migrate(stack.enter_context(TemporaryDirectory()), url)
    return urlsplit(url).path[1:]


def copy_migrated_database(target):
    """Write the SQLite database to `target`, making it first if the migrations have changed."""
    CACHE.mkdir(parents=True, exist_ok=True)
    database = CACHE / f"{_digest_of_migrations()}.sqlite3"
    with FileLock(CACHE / "lock"):
        if not database.exists():
            for outdated in CACHE.glob("*.sqlite3"):
                outdated.unlink()
            with TemporaryDirectory(dir=CACHE) as folder:
                _migrate(folder)
                Path(folder, "site.sqlite3").replace(database)
        shutil.copy(database, target)


def _digest_of_migrations():
    digest = hashlib.sha256(version("django").encode())
    for path in [*sorted(ROOT.glob("*/migrations/*.py")), ROOT / "sixtyfive/settings.py"]:
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def _migrate(folder, url=""):
    """Set up a new site as its first start does."""
    code = (
        "from sixtyfive.cli.site import open_site; open_site()\n"
        "from django.db import connection; connection.close()"
    )
    environment = {**os.environ, "SIXTYFIVE_DATA": folder, "DATABASE_URL": url}
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, env=environment, check=True)

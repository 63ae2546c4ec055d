"""An empty, migrated SQLite database, which is made once and then copied.

Running every migration takes seconds, and each real site and each test process would repeat it.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

ROOT = Path(__file__).parent.parent
CACHE = ROOT / ".pytest_cache" / "migrated"


def copy_migrated_database(target):
    """Write the database to `target`, making it first if the migrations have changed."""
    CACHE.mkdir(parents=True, exist_ok=True)
    database = CACHE / f"{_digest_of_migrations()}.sqlite3"
    with FileLock(CACHE / "lock"):
        if not database.exists():
            for outdated in CACHE.glob("*.sqlite3"):
                outdated.unlink()
            _migrate_into(database)
        shutil.copy(database, target)


def _digest_of_migrations():
    digest = hashlib.sha256(version("django").encode())
    for path in [*sorted(ROOT.glob("*/migrations/*.py")), ROOT / "sixtyfive/settings/base.py"]:
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def _migrate_into(database):
    """Set up a new site as its first start does, and keep its database."""
    with TemporaryDirectory(dir=CACHE) as folder:
        code = (
            "from sixtyfive.cli.site import open_site; open_site()\n"
            "from django.db import connection; connection.close()"
        )
        environment = {**os.environ, "SIXTYFIVE_DATA": folder, "DATABASE_URL": ""}
        subprocess.run([sys.executable, "-c", code], cwd=ROOT, env=environment, check=True)
        Path(folder, "site.sqlite3").replace(database)

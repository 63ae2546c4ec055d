"""Release 0.2.0, taken from this clone's history, for the benchmarks that compare with it."""

import subprocess
import sys
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.site.sites import ROOT, is_answering
from tests.support.serving import Site, own_port, wait_for

RELEASE = "66bdb8a20fdaecdc42de47deb2714eac38f9a9af"
RELEASE_SERVER = "sixtyfive.hosting.web"


def release_site(folder: Path) -> Site:
    """A site on SQLite that runs the release's code. It is made unless the folder has it."""
    source, archive = folder / "source", folder / "source.tar"
    site = Site(folder / "release", PYTHONPATH=str(source))
    site.environment.pop("DATABASE_URL", None)
    if not source.exists():
        subprocess.run(["git", "archive", "-o", archive, RELEASE], cwd=ROOT, check=True)
        with tarfile.open(archive) as files:
            files.extractall(source)
        # The release imports this library, and uses it only to read a list.
        (source / "chardet.py").touch()
        site.add_user("first")
    return site


@contextmanager
def serving(site: Site, module: str) -> Iterator[int]:
    """Run a site's web server alone, and yield the process's id."""
    site.port = own_port()
    with site.spawn(sys.executable, "-m", module, "127.0.0.1", str(site.port)) as web:
        try:
            wait_for(lambda: is_answering(site))
            yield web.pid
        finally:
            web.kill()

"""Release 0.1.0, as the peer of a benchmark."""

import io
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.site.sites import ROOT, empty_site
from scripts.environment import program
from tests.serving import Site

COMMIT = "98ffd25"

release_option = click.option(
    "--release",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="A checkout of release 0.1.0. By default it is taken from git's history and installed.",
)


@contextmanager
def released_site(checkout: Path | None) -> Iterator[Site]:
    """An empty site that the release runs. It is not started yet."""
    with TemporaryDirectory() as scratch, empty_site() as site:
        if checkout is None:
            checkout = Path(scratch)
            archive = subprocess.check_output(["git", "archive", "--format=zip", COMMIT], cwd=ROOT)
            zipfile.ZipFile(io.BytesIO(archive)).extractall(checkout)
        python = program(checkout / ".venv", "python")
        if not python.exists():
            subprocess.run([sys.executable, checkout / "scripts/run", "--help"], check=True)
        site.command = [str(python), "-P", "-m", "sixtyfive"]
        yield site

"""A made-up next release, whose first migration works and whose second fails."""

import shutil
from contextlib import contextmanager
from pathlib import Path

from sixtyfive import migrations

_MIGRATION = """
from django.db import migrations

def run(apps, editor):
    {body}

class Migration(migrations.Migration):
    dependencies = [{after}]
    operations = [migrations.RunPython(run)]
"""
# Python runs this at the start of each of the site's processes.
_START = """
from sixtyfive import settings
settings.MIGRATION_MODULES = {"sixtyfive": "next_migrations"}
"""


@contextmanager
def failing_release(site):
    """Run the site's commands as that release during the block. Yields the file that mends it."""
    release = site.folder / "next-release"
    folder = release / "next_migrations"
    shutil.copytree(Path(migrations.__file__).parent, folder, dirs_exist_ok=True)
    last = site.python(
        "from django.db.migrations.loader import MigrationLoader\n"
        "print(MigrationLoader(None).graph.leaf_nodes('sixtyfive')[0])"
    )
    mended = folder / "mended"
    (folder / "9001_works.py").write_text(_MIGRATION.format(body="pass", after=last))
    fails = _MIGRATION.format(
        body=f"open({str(mended)!r}).close()", after=("sixtyfive", "9001_works")
    )
    (folder / "9002_fails.py").write_text(fails)
    (release / "sitecustomize.py").write_text(_START)
    before = site.environment
    site.environment = {**before, "PYTHONPATH": str(release)}
    try:
        yield mended
    finally:
        site.environment = before

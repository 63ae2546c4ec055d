"""Freezes this version: `python -m tests.releases.freeze`, on the commit that is being released.

It writes a folder named for the version, which is never changed once that version is out:

- `surface.json`: the routes, addresses, commands and Python names;
- `backup.zip`: a backup of the sample site;
- `answers.json.gz`: what that site answered, and how all that was under way then ended.

An argument names another folder. It needs the sandbox, since the sample has an uploaded bot.
"""

import os
import sys
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from sixtyfive.cli.site import open_site
from tests.releases.frozen import FOLDER, write_answers, write_surface


def freeze(release):
    # These need Django to be loaded.
    from django.utils import timezone

    from sixtyfive.backups.saving import save_backup
    from tests.releases import answers, sample, surface
    from tests.releases.visiting import play_on

    site = sample.fill()
    release.mkdir()
    write_surface(release, surface.describe(surface.public_names()))
    save_backup(release / "backup.zip")

    now = timezone.now()
    with answers.clock_stopped_at(now):
        readers = answers.readers(site)
        addresses = answers.addresses_to_record(readers["admin"], site)
        recorded = {
            role: {address: answers.read(reader, address) for address in addresses}
            for role, reader in readers.items()
        }
        ending = play_on(site)
    write_answers(release, {**site, "at": now.isoformat(), "answers": recorded, **ending})


def main():
    release = Path(sys.argv[1]) if sys.argv[1:] else FOLDER / version("sixtyfive")
    if release.exists():
        sys.exit(f"{release} exists. Raise the version in pyproject.toml first.")
    with TemporaryDirectory() as data:
        os.environ.update(SIXTYFIVE_DATA=data, DATABASE_URL="", REDIS_URL="", SIXTYFIVE_SITE_URL="")
        open_site()
        freeze(release)
    print(f"Wrote {release}.")


if __name__ == "__main__":
    main()

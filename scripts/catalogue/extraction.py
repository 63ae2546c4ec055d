"""Finds every message in the source, with Django's `makemessages`.

JavaScript holds none: it reads its text from the page. Modules without Django mark theirs with a
`gettext_noop` of their own.
"""

import re
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import polib
from django.conf import settings
from django.core.management import call_command
from django.core.management.commands import makemessages
from django.test import override_settings

PACKAGES = ("engine", "common", "clubs", "games", "ratings", "tournaments", "sixtyfive")
IN_AN_F_STRING = re.compile(r"""\bf["'].*\{[^{}]*\b(_|n?p?gettext\w*)\(["']""")


def extract(root: Path) -> polib.POFile:
    """The messages, untranslated, with the files that use each."""
    if not settings.configured:
        settings.configure()
    others = [path.name for path in root.iterdir() if path.name not in (*PACKAGES, "templates")]
    # Given an empty locale folder, makemessages writes its template there and nothing else.
    with TemporaryDirectory() as folder, override_settings(LOCALE_PATHS=[folder]), chdir(root):
        call_command(
            makemessages.Command(),
            all=True,
            keep_pot=True,
            add_location="file",
            ignore_patterns=["locale", "__pycache__", *(f"{name}/*" for name in others)],
            verbosity=0,
        )
        return polib.pofile(Path(folder, "django.pot").read_text(encoding="utf-8"))


def hidden_messages(root: Path) -> Iterator[str]:
    """One line for each message inside an f-string, where xgettext before 0.23 does not look."""
    for path in sorted(path for package in PACKAGES for path in (root / package).rglob("*.py")):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if IN_AN_F_STRING.search(line):
                place = f"{path.relative_to(root).as_posix()}:{number}"
                yield f"inside an f-string, so give it a variable of its own: {place}"

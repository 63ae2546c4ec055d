"""The command behind `scripts/translations`: it updates the French catalogue, or checks it.

Django finds the messages. gettext merges and sorts them, and checks their placeholders.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import polib
from django.conf import settings
from django.core.management import call_command
from django.core.management.commands import makemessages
from django.test import override_settings

ROOT = Path(__file__).resolve().parents[1]
CATALOGUE = Path("sixtyfive/locale/fr/LC_MESSAGES/django.po")
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
SOURCES = ["templates", *PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]]
# Without places, and in the order of the messages, the catalogue stays the same when code moves.
LAYOUT = ("--no-location", "--sort-output", "--no-wrap")

MARKUP = re.compile(r"</?[a-z][^>]*>|`|%(?![(a-z])")
BREAKABLE = re.compile(r" [:;?!»]|« |\w[;?!»](?!\w)|«\w")
CODE = re.compile(r"<code>.*?</code>|<[^>]*>|`.*?`|&\w+;")
IN_AN_F_STRING = re.compile(r"""\bf["'].*\{[^{}]*\b(_|n?p?gettext\w*)\(["']""")


def run(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


def merge(folder: Path) -> Path:
    """Write in `folder` the catalogue as the source needs it. No translation is guessed."""
    if not settings.configured:
        settings.configure()
    others = [f"{path.name}/*" for path in Path().iterdir() if path.name not in SOURCES]
    # Given an empty locale folder, makemessages writes its template there and nothing else.
    with override_settings(LOCALE_PATHS=[folder]):
        ignored = ["locale", "__pycache__", *others]
        call_command(
            makemessages.Command(), all=True, keep_pot=True, ignore_patterns=ignored, verbosity=0
        )
    template, merged = folder / "django.pot", folder / "django.po"
    # msgmerge would copy the template's date, and so change the catalogue on every run.
    undated = re.sub(rb'"POT-Creation-Date: .*\n', b"", template.read_bytes(), count=1)
    template.write_bytes(undated)
    run("msgmerge", "--no-fuzzy-matching", "--output-file", merged, CATALOGUE, template)
    return merged


def faults(entry: polib.POEntry) -> Iterator[str]:
    """Name what is wrong with one translation, apart from what msgfmt finds."""
    pairs = [(entry.msgid, entry.msgstr)]
    if entry.msgid_plural:
        pairs = [
            (entry.msgid, entry.msgstr_plural[0]),
            (entry.msgid_plural, entry.msgstr_plural[1]),
        ]
    if entry.obsolete:
        yield "obsolete"
    elif entry.fuzzy:
        yield "fuzzy"
    elif not all(french.strip() for _, french in pairs):
        yield "untranslated"
    elif any(sorted(MARKUP.findall(en)) != sorted(MARKUP.findall(fr)) for en, fr in pairs):
        yield "markup differs"
    if any(BREAKABLE.search(CODE.sub("x", french)) for _, french in pairs):
        yield "needs a no-break space"


def problems(merged: Path) -> Iterator[str]:
    """Give one line for each thing that is left to do."""
    for entry in polib.pofile(merged.read_text(encoding="utf-8")):
        yield from (f"{fault}: {entry.msgid!r}" for fault in faults(entry))
    try:
        run("msgfmt", "--check", "--output-file", merged.with_suffix(".mo"), CATALOGUE)
    except subprocess.CalledProcessError as error:
        yield from (line for line in error.stderr.splitlines() if "header field" not in line)
    # xgettext before 0.23 does not look inside an f-string.
    for path in sorted(path for source in SOURCES for path in Path(source).rglob("*.py")):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if IN_AN_F_STRING.search(line):
                place = f"{path.as_posix()}:{number}"
                yield f"inside an f-string, so give it a variable of its own: {place}"


def main(arguments: list[str], root: Path = ROOT) -> int:
    parser = argparse.ArgumentParser(
        prog="scripts/translations",
        description=f"Update {CATALOGUE.as_posix()} from the source, and list what is left to do.",
    )
    parser.add_argument(
        "--check", action="store_true", help="change nothing, and fail if anything is left to do"
    )
    check = parser.parse_args(arguments).check
    if not shutil.which("xgettext"):
        parser.error("xgettext is not on the PATH. Install gettext.")
    with chdir(root), TemporaryDirectory() as folder:
        try:
            merged = merge(Path(folder))
        except subprocess.CalledProcessError as error:
            parser.error(f"the catalogue cannot be read:\n{error.stderr}")
        if not check:
            text = run("msgattrib", "--no-obsolete", *LAYOUT, merged)
            for path in (merged, CATALOGUE):
                path.write_text(text, encoding="utf-8", newline="\n")
        found = list(problems(merged))
    if not found:
        print("Every message is translated.", file=sys.stderr)
        return 0
    advice = "Run scripts/translations, then edit" if check else "Edit"
    summary = f"{len(found)} to put right. {advice} {CATALOGUE.as_posix()}."
    print(*found, summary, sep="\n", file=sys.stderr)
    return 1 if check else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

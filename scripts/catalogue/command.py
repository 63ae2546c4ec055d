"""The command behind `scripts/translations`: it updates the French catalogue, or checks it."""

import argparse
import shutil
import sys
from pathlib import Path

import polib

from scripts.catalogue.checking import key, problems
from scripts.catalogue.extraction import extract, hidden_messages

ROOT = Path(__file__).resolve().parents[2]
CATALOGUE = Path("sixtyfive/locale/fr/LC_MESSAGES/django.po")
HEADER = {
    "Project-Id-Version": "sixtyfive",
    "Language": "fr",
    "MIME-Version": "1.0",
    "Content-Type": "text/plain; charset=UTF-8",
    "Content-Transfer-Encoding": "8bit",
    "Plural-Forms": "nplurals=2; plural=(n > 1);",
}


def updated(messages: polib.POFile, catalogue: polib.POFile) -> polib.POFile:
    """Today's messages, with the translations that match exactly. Nothing is guessed."""
    held = {key(entry): entry for entry in catalogue if not entry.obsolete}
    new = polib.POFile(wrapwidth=0)
    new.header, new.metadata = catalogue.header, HEADER
    for message in messages:
        if old := held.get(key(message)):
            message.msgstr, message.msgstr_plural = old.msgstr, old.msgstr_plural
            message.tcomment = old.tcomment
            if old.fuzzy:
                message.flags.insert(0, "fuzzy")
        new.append(message)
    return new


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
    path = root / CATALOGUE
    try:
        catalogue = polib.pofile(path.read_text(encoding="utf-8"))
    except (OSError, UnicodeError) as error:
        parser.error(f"{path} cannot be read: {error}")
    messages = extract(root)
    if not check:
        catalogue = updated(messages, catalogue)
        path.write_text(str(catalogue), encoding="utf-8", newline="\n")
    found = [*problems(messages, catalogue), *hidden_messages(root)]
    for problem in found:
        print(problem, file=sys.stderr)
    if found:
        advice = "Run scripts/translations, then edit" if check else "Edit"
        print(f"{len(found)} to put right. {advice} {CATALOGUE.as_posix()}.", file=sys.stderr)
        return 1 if check else 0
    print(f"All {len(messages)} messages are translated.", file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

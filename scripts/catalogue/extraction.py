"""Every message in the source.

JavaScript holds none: it reads its text from the page. Modules without Django mark theirs with a
`gettext_noop` of their own.
"""

import ast
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import polib
from django.utils.translation.template import templatize

PACKAGES = ("engine", "common", "clubs", "games", "ratings", "tournaments", "sixtyfive")
KEYWORDS = (
    "gettext_noop",
    "gettext_lazy",
    "ngettext_lazy:1,2",
    "pgettext:1c,2",
    "pgettext_lazy:1c,2",
    "npgettext:1c,2,3",
    "npgettext_lazy:1c,2,3",
)


def with_f_strings_spelt_out(code: str) -> str:
    """An older xgettext does not look inside an f-string."""
    fields = (node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.FormattedValue))
    return "\n".join([code, *(ast.unparse(field.value) for field in fields)])


def sources(root: Path) -> Iterator[tuple[Path, str]]:
    """Each file as xgettext can read it. Templates are rewritten to look like Python."""
    for package in PACKAGES:
        for path in (root / package).rglob("*.py"):
            yield path, with_f_strings_spelt_out(path.read_text(encoding="utf-8"))
    for path in (root / "templates").rglob("*.*"):
        yield path, templatize(path.read_text(encoding="utf-8"), origin=str(path))


def extract(root: Path) -> polib.POFile:
    """The messages, untranslated, with the files that use each."""
    with TemporaryDirectory() as folder:
        names = []
        for path, text in sorted(sources(root)):
            names.append(path.relative_to(root).as_posix())
            copy = Path(folder, names[-1])
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(text, encoding="utf-8")
        command = ["xgettext", "--language=Python", "--from-code=UTF-8", "--add-location=file"]
        command += ["--add-comments=Translators", "--force-po", "--files-from=-", "--output=-"]
        found = subprocess.run(
            [*command, *(f"--keyword={keyword}" for keyword in KEYWORDS)],
            input="\n".join(names),
            cwd=folder,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            check=True,
        )
    return polib.pofile(found.stdout)

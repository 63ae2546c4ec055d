"""Where the files of each release are kept: one folder beside this file, named for its version."""

import gzip
import json
from pathlib import Path

FOLDER = Path(__file__).parent
RELEASES = sorted(path.parent for path in FOLDER.glob("*/surface.json"))


def read_surface(release):
    return json.loads((release / "surface.json").read_text(encoding="utf-8"))


def write_surface(release, surface):
    """Write JSON with one subject a line, so that a search for a name shows its facts."""
    parts = []
    for part, subjects in surface.items():
        lines = [f"{json.dumps(name)}: {json.dumps(subjects[name])}" for name in sorted(subjects)]
        parts.append(f'"{part}": {{\n' + ",\n".join(lines) + "\n}")
    (release / "surface.json").write_text("{\n" + ",\n".join(parts) + "\n}\n", encoding="utf-8")


def read_answers(release):
    return json.loads(gzip.decompress((release / "answers.json.gz").read_bytes()))


def write_answers(release, answers):
    text = json.dumps(answers, indent=1)
    (release / "answers.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))

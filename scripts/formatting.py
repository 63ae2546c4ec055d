"""`scripts/format`: runs ruff on Python, djangofmt on templates and cssbeautifier on CSS."""

import argparse
import subprocess
import sys
from pathlib import Path

import cssbeautifier

PROGRAMS = Path(sys.executable).parent
CSS_STYLE = {"indent_size": 2, "end_with_newline": True}


def format_css(check: bool) -> bool:
    """Format each stylesheet. Returns False if `check` is set and one would change."""
    passed = True
    for path in sorted(Path("sixtyfive/static/css").rglob("*.css")):
        text = path.read_text(encoding="utf-8")
        formatted = cssbeautifier.beautify(text, CSS_STYLE)
        if formatted == text:
            continue
        if check:
            print(f"Would reformat: {path}")
            passed = False
        else:
            path.write_text(formatted, encoding="utf-8", newline="\n")
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/format")
    parser.add_argument("--check", action="store_true", help="only list what would change")
    check = parser.parse_args().check
    flags = ["--check"] if check else []
    passed = [
        subprocess.call([PROGRAMS / "ruff", "format", *flags]) == 0,
        subprocess.call([PROGRAMS / "djangofmt", *flags, "templates"]) == 0,
        format_css(check),
    ]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())

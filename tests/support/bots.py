"""Small bots written on the spot, and ways to run them."""

import io
import sys
import textwrap
import zipfile
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from engine import verify_record
from engine.runner.canary import sandbox_problem
from engine.runner.program import Host, workspace
from engine.runner.table import play_table
from engine.sandbox.limits import Limits
from engine.uploads.bundle import Bundle

GREEDY = Path(__file__).parents[1] / "fixtures" / "greedy.py"
MANIFEST = 'run = ["python", "bot.py"]\n'
# Times that no machine is slow enough to reach. A test of one limit lowers that one alone.
PATIENT = Limits(move_ms=60_000, start_ms=120_000, wait_ms=60_000)

needs_runner = pytest.mark.skipif(sys.platform == "win32", reason="needs Linux or macOS")
# Only what the machine lacks is a skip. A guard that does not hold must fail the tests.
_problem = cache(sandbox_problem)()
needs_sandbox = pytest.mark.skipif(
    bool(_problem and _problem.code in ("not_linux", "no_landlock", "no_seccomp")),
    reason=f"needs the sandbox. {_problem}",
)


def source(setup="", move="", end=""):
    """A bot that plays its first legal card, running `move` before each reply."""
    return "\n".join(
        [
            "import json, os, sys, time",
            textwrap.dedent(setup),
            "for line in sys.stdin:",
            "    message = json.loads(line)",
            "    if message['type'] == 'start':",
            "        print(json.dumps({'ready': True}))",
            "    elif message['type'] == 'play':",
            textwrap.indent(textwrap.dedent(move), " " * 8),
            "        print(json.dumps({'card': message['legal'][0]}))",
            textwrap.dedent(end),
        ]
    )


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def play(bot, seats="N", confined=True, target=1, **limits):
    """One short match, with `bot` (Python text, or a zip) at `seats`. Its record must verify."""
    bundle = Bundle.read("bot", bot if isinstance(bot, bytes) else bot.encode())
    with workspace() as folder:
        bots = {s: bundle.unpack(folder / s) if s in seats else "steady" for s in "NESW"}
        host = Host(confined, replace(PATIENT, **limits))
        played = play_table(bots, dict.fromkeys(bots, "bot"), "test cards", host, target)
    verify_record(played.record)
    return played


def report(bot, **options):
    return play(bot, **options).reports["N"]

"""`bot rerun` repeats what a seat heard, and `bot check` hands it a rare fault."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.bots import needs_sandbox, source
from tests.support.commands import kit, run

pytestmark = needs_sandbox

LISTENER = """
def heard(lines):
    with open(os.environ['HEARD'], 'w') as file:
        for line in lines:
            print(line, end='', file=file, flush=True)
            yield line
sys.stdin = heard(sys.stdin)
"""
FAILS_IN_DEAL_2 = "if message['deal'] == 2 and len(message['tricks']) == 4: 1 / 0"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def record(bot, matches=1):
    Path("mine.py").write_text(bot)
    run("mine.py,steady", "steady", "--matches", matches, "--jobs", 1, "--records", "games")


@pytest.mark.parametrize("move", ["", FAILS_IN_DEAL_2], ids=["whole", "forfeit"])
def test_the_bot_hears_the_very_same_bytes(monkeypatch, tmp_path, move):
    monkeypatch.setenv("HEARD", str(tmp_path / "first"))
    record(source(LISTENER, move))
    monkeypatch.setenv("HEARD", str(tmp_path / "again"))
    done = kit("rerun", "mine.py", "games")
    kit("rerun", "mine.py", "games", "--messages", "written")
    assert Path("first").read_bytes() == Path("again").read_bytes() == Path("written").read_bytes()
    assert done.exit_code == bool(move) and done.stdout.startswith("Match 1, seat N: the same")
    if move:
        assert "Deal 2, trick 5: it fails (crash)" in done.stdout and "1 / 0" in done.stderr


def test_a_changed_bot_shows_where_it_differs_and_that_it_is_mended():
    record(source(move=FAILS_IN_DEAL_2), matches=2)
    Path("mended.py").write_text(source(move="message['legal'].reverse()"))
    done = kit("rerun", "mended.py", "games", "--match", 2, "--sandbox")
    assert done.exit_code == 1 and done.stdout.startswith("Match 2, seat N: ")
    assert "cards differ" in done.stdout and "(crash) did not happen again" in done.stdout


def test_a_downloaded_record_names_the_version():
    record(source())
    downloaded = json.loads(Path("games").read_text()) | {"seed": None}
    downloaded["seats"] |= {"N": "mine v3", "E": "undermine v1"}
    Path("games").write_text(json.dumps(downloaded, indent=2), encoding="utf-16")
    done = kit("rerun", "mine.py", "games")
    assert done.exit_code == 0 and len(done.stdout.splitlines()) == 1 and "no seed" in done.stderr


def test_under_debug_time_does_not_count_and_a_breakpoint_opens_on_the_terminal():
    record(source())
    slow = "if message['deal'] == 1 and not message['tricks']: sum(range(10**7)); breakpoint()"
    Path("mine.py").write_text(source(move=slow))
    assert "(timeout)" in kit("rerun", "mine.py", "games", "--move-ms", 5).stdout
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"p message['type'] * 2\nc\n")
    words = ["bot", "rerun", "mine.py", "games", "--move-ms", "5", "--debug"]
    subprocess.run([sys.executable, "-m", "sixtyfive", *words], stdin=terminal, check=True)
    screen = b""
    while b"playplay" not in screen:
        screen += os.read(keyboard, 4096)
    assert b"(Pdb)" in screen
    os.close(keyboard)
    os.close(terminal)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["mine.py", "games", "--match", 2], "there is no match 2"),
        (["mine.py", "missing"], "cannot read missing"),
        (["steady", "games"], "has no program"),
        (["mine.py", "mine.py"], "not JSON"),
    ],
)
def test_mistakes(words, said):
    record(source())
    done = kit("rerun", *words)
    assert done.exit_code and said in done.stderr


def test_check_catches_one_illegal_card_in_200_and_says_how_to_meet_it_again(monkeypatch):
    monkeypatch.setattr("engine.uploads.trial.THOROUGH_SECONDS", 600)
    # By the message, so that a rerun meets it too; and never in the site's own match.
    rare = """
    random.seed(f"{message}")
    if message['seat'] in 'EW' and random.random() < 2 / 200: message['legal'] = ['2C']
    """
    Path("rare.py").write_text(source("import random", rare))
    done = kit("check", "rare.py")
    assert done.exit_code == 1 and "played “2C”" in done.stderr and "may miss it" in done.stderr
    words = shlex.split(done.stderr.splitlines()[-1].partition("sixtyfive bot ")[2])
    assert "(illegal_card)" in kit(*words).stdout
    Path(words[2]).unlink()

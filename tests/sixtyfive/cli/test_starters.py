"""Each starter, as `bot new` writes it, is built here and plays in the sandbox."""

import json
import os
import shutil
import subprocess

import pytest

from engine.runner.program import Host
from engine.starter import STARTERS
from engine.uploads import local
from engine.uploads.bundle import Bundle
from engine.uploads.trial import run_trial
from sixtyfive.cli.sides import build_if_needed
from tests.support.bots import needs_sandbox, source, zipped
from tests.support.commands import kit, run, summary

pytestmark = needs_sandbox

TOOLS = {"node": "node", "c": "cc", "rust": "rustc"}


def new(folder, language):
    if language in TOOLS and not shutil.which(TOOLS[language]):
        pytest.skip(f"needs {TOOLS[language]}")
    assert kit("new", folder, "--language", language).exit_code == 0
    return folder


@pytest.mark.parametrize("language", STARTERS)
def test_a_starter_passes_in_the_sandbox(tmp_path, language, monkeypatch):
    monkeypatch.setattr("engine.uploads.trial.THOROUGH_SECONDS", 0)
    done = kit("check", new(tmp_path, language))
    assert done.exit_code == 0, done.stderr
    assert "in the sandbox" in done.stdout and "warning" not in done.stderr
    assert "of 10000" in done.stdout and "MB, of 512" in done.stdout


@pytest.mark.parametrize("language", ["node", "c", "rust"])
def test_a_starter_keeps_its_best_card_under_its_partner_and_skips_new_fields(tmp_path, language):
    build_if_needed(new(tmp_path, language))
    unknown = {"note": 'a "legal": [}\\', "more": {"legal": [1.5, None, {}]}}
    play = {"deal": 1, "seat": "N", "dealer": "E", "leader": "S", "trick": ["KH", "4H"]}
    play |= {"tricks": [{"leader": "S", "cards": ["AC", "3C", "9C", "6C"], "winner": "S"}]}
    play |= {"hand": ["3H", "QH", "AH"], "legal": ["3H", "QH", "AH"]}
    play |= {"points": {"NS": 0, "EW": 0}, "victory_points": {"NS": 0, "EW": 0}}
    messages = [{"type": "news"}, {"type": "start", "seed": 1}, unknown | play | {"type": "play"}]
    command = local.program_at(tmp_path, tmp_path, confined=False).run
    lines = "".join(json.dumps(message) + "\n" for message in messages)
    replies = subprocess.check_output(command, cwd=tmp_path, input=lines, text=True)
    assert list(map(json.loads, replies.splitlines())) == [{"ready": True}, {"card": "QH"}]


def test_play_builds_only_when_a_source_is_newer_and_shows_the_compilers_error(tmp_path):
    words = (new(tmp_path, "c"), "random", "--matches", 1)
    assert "Building" in run(*words).stderr
    assert "Building" not in run(*words).stderr
    assert summary(*words, "--sandbox")["forfeits"] == [0, 0]
    (tmp_path / "bot.c").write_text("not C")
    failed = run(*words)
    assert (
        failed.exit_code == 1 and "The build failed" in failed.stderr and "bot.c:1" in failed.stderr
    )


def test_submit_builds_before_it_uploads(tmp_path, monkeypatch):
    def stop(path):
        raise SystemExit(0 if os.access(path / "bot", os.X_OK) else 9)

    monkeypatch.setattr(local, "pack", stop)
    assert kit("submit", new(tmp_path, "c"), "--token", "x").exit_code == 0


@pytest.mark.parametrize(
    ("build", "said"),
    [
        ('"no-such-compiler bot.x"', "no-such-compiler, which is not installed"),
        ('"true"', "did not write bot"),
        ("3", "must be a command"),
    ],
)
def test_a_build_that_cannot_work_says_why(tmp_path, build, said):
    (tmp_path / "bot.toml").write_text(f'run = "./bot"\nbuild = {build}')
    done = kit("check", tmp_path)
    assert done.exit_code == 1 and said in done.stderr


def test_the_site_and_a_zip_never_build(tmp_path):
    manifest = f'run = "bot.py"\nbuild = ["touch", "{tmp_path / "built"}"]'
    data = zipped({"bot.toml": manifest, "bot.py": source()})
    (tmp_path / "bot.zip").write_bytes(data)
    assert run_trial(Bundle.read("bot.zip", data), Host(confined=True)).problem is None
    assert run(tmp_path / "bot.zip", "random", "--matches", 1).exit_code == 0
    assert not (tmp_path / "built").exists()

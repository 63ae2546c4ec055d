"""The command line, run in this process, and the outside programs that tests need."""

import json
import shutil

import pytest
from click.testing import CliRunner

from sixtyfive.cli import main

# The shell is Chromium without its windows and toolbars, and takes half the processor time.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")


def kit(*words):
    return CliRunner().invoke(main, ["bot", *map(str, words)], catch_exceptions=False)


def run(*words):
    return CliRunner().invoke(main, ["play", *map(str, words)], catch_exceptions=False)


def summary(*words):
    done = run(*words, "--json")
    assert done.exit_code == 0, done.stderr
    return json.loads(done.stdout)

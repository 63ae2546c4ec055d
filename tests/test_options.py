"""Which flags make the tests run in parallel, and which bring in the slow ones."""

import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.support.options import put_long_files_first

SAMPLE = """
import pytest

def test_quick(worker_id):
    print("ran in", "one process" if worker_id == "master" else "parallel")

@pytest.mark.slow
def test_long():
    pass
"""


@pytest.mark.parametrize(
    ("flags", "where", "outcome"),
    [
        (["-q"], "parallel", "1 passed"),
        (["-q", "-n0", "--slow"], "one process", "2 passed"),
        (["--pdb"], "one process", "1 passed"),
        (["test_sample.py"], "one process", "1 passed"),
        (["test_sample.py::test_quick", "test_sample.py::test_long"], "one process", "2 passed"),
    ],
)
def test_flags_choose_the_processes_and_the_tests(tmp_path, flags, where, outcome):
    (tmp_path / "test_sample.py").write_text(SAMPLE)
    environment = {
        **os.environ,
        "PYTHONPATH": str(Path(__file__).parent.parent),
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "PYTEST_PLUGINS": "xdist.plugin,tests.support.options",
        "PYTEST_XDIST_AUTO_NUM_WORKERS": "1",
    }
    command = [sys.executable, "-m", "pytest", "-rP", "--parallel", *flags]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert f"ran in {where}" in done.stdout, done.stdout + done.stderr
    assert outcome in done.stdout


def test_files_with_a_browser_or_a_real_site_go_first_and_stay_whole():
    tests = [("a", []), ("b", []), ("b", ["new_site"]), ("c", ["db"]), ("d", ["new_module_site"])]
    tests += [("e", ["chromium"])]
    items = [SimpleNamespace(path=path, fixturenames=fixtures) for path, fixtures in tests]
    put_long_files_first(items)
    assert "".join(item.path for item in items) == "ebbdac"

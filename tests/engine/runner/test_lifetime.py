"""No bot outlives its match or its runner, and our own failures are never a bot's."""

import os
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from engine.runner.player import ProcessPlayer
from engine.runner.program import RunnerError, remove_abandoned, workspace
from tests.support.bots import needs_sandbox, play, report, source
from tests.support.serving import is_alive, wait_for

pytestmark = needs_sandbox

STUBBORN = "import signal; signal.signal(signal.SIGTERM, signal.SIG_IGN)"
# Exec from a second thread drops the parent-death signal.
SHEDDING = """
import threading
script = "import os, time; open(os.environ['HOME'] + '/here', 'w'); time.sleep(600)"
command = [sys.executable, "-S", "-c", script]
threading.Thread(target=os.execv, args=[sys.executable, command]).start()
time.sleep(60)
"""


@contextmanager
def runner(folder, bot, **options):
    """Another process, in mid-match: it and its bot."""
    code = f"from tests.support.bots import report; print(report({bot!r}, **{options!r}).fault)"
    variables = os.environ | {"TMPDIR": str(folder)}
    command = [sys.executable, "-c", code]
    root = Path(__file__).parents[3]
    with subprocess.Popen(command, env=variables, cwd=root) as process:
        try:
            wait_for(lambda: list(folder.glob("*/N/here")), every=0.02)
            yield process, psutil.Process(process.pid).children()[0]
        finally:
            process.kill()


@pytest.mark.parametrize("confined", [True, False])
def test_a_bot_that_ignores_end_and_sigterm_is_gone_after_the_match(confined):
    setup = f"{STUBBORN}\nprint(os.getpid(), file=sys.stderr)"
    played = play(source(setup, end="time.sleep(60)"), "NS", confined)
    pids = {int(seat.log) for seat in played.reports.values()}
    assert played.record.forfeit is None and len(pids) == 2
    assert not any(map(psutil.pid_exists, pids))


@pytest.mark.parametrize("confined", [True, False])
def test_no_bot_outlives_a_killed_runner(tmp_path, monkeypatch, confined):
    with runner(tmp_path, source(SHEDDING), confined=confined) as (process, bot):
        process.kill()
        wait_for(lambda: not is_alive(bot))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with workspace() as in_use:
        (in_use / "file").touch()
        remove_abandoned()
        assert list(tmp_path.iterdir()) == [in_use]


@pytest.mark.parametrize("number", [9, 15], ids=["SIGKILL", "SIGTERM"])
def test_a_bot_killed_from_outside_is_our_failure(number, monkeypatch):
    choose = ProcessPlayer.choose

    def kill_first(player, view):
        os.kill(player.process.pid, number)
        return choose(player, view)

    monkeypatch.setattr(ProcessPlayer, "choose", kill_first)
    with pytest.raises(RunnerError, match="killed from outside"):
        play(source(move="time.sleep(60)"))


def test_a_sandbox_that_does_not_start_is_our_failure_and_runs_nothing(monkeypatch, tmp_path):
    monkeypatch.setattr("engine.sandbox.syscalls.program", lambda shares_files: b"\xff" * 8)
    with pytest.raises(RunnerError, match="sandbox did not start"):
        play(source(f"open({str(tmp_path / 'ran')!r}, 'w')"))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("confined", [True, False])
def test_clean_up_after_an_early_exit_signals_only_that_bot(monkeypatch, confined):
    signalled, real = [], os.killpg

    def killpg(group, number):
        # Still our unreaped child, and the leader of its own group: the id can be no one else's.
        signalled.append((psutil.Process(group).ppid(), os.getpgid(group) == group))
        real(group, number)

    monkeypatch.setattr(os, "killpg", killpg)
    assert report("import os; os._exit(3)", confined=confined).fault.fields == {"status": 3}
    assert set(signalled) == {(os.getpid(), True)}


def test_matches_leak_no_descriptor_or_thread():
    before = psutil.Process().num_fds(), threading.active_count()
    play(source(), "NS")
    play(source(move="1 / 0"), "NE")
    after = psutil.Process().num_fds(), threading.active_count()
    assert after[0] <= before[0] and after[1] <= before[1]

"""The wall-clock limits at their real sizes, on a simulated clock."""

import subprocess
import sys
from types import SimpleNamespace

import pytest

from engine import Forfeit, Match
from engine.runner import player, usage
from engine.runner.program import Host
from tests.support.serving import wait_for

MATCH = Match("any")
VIEW = MATCH.view(MATCH.turn)


class SlowPipes:
    """Each reply takes `seconds`, and each wait for it returns after `every`."""

    output_open, unread = True, b""

    def __init__(self, seconds, every):
        self.now, self.seconds, self.every = 0.0, seconds, every

    def send(self, message):
        self.due = self.now + self.seconds

    def pump(self, seconds):
        self.now += self.every

    def line(self):
        return b'{"card": "%s"}' % VIEW.legal[0].encode() if self.now >= self.due else None


@pytest.fixture
def moves_made(monkeypatch):
    """How many of 100 moves a bot makes before it forfeits."""

    def count(seconds, every=player.SLICE, rate=1.0):
        pipes = SlowPipes(seconds, every)
        monkeypatch.setattr(player, "time", SimpleNamespace(monotonic=lambda: pipes.now))
        measures = SimpleNamespace(cpu_seconds=lambda pid: 0.0, clock_rate=lambda pid: rate)
        monkeypatch.setattr(player, "usage", measures)
        process = SimpleNamespace(pid=None, host=Host(True), pipes=pipes, stopped_for=None)
        process.cpu_budget, process.program = (0.0, 1.0), SimpleNamespace(runtime="python")
        seat = player.ProcessPlayer(process, VIEW.seat)
        for made in range(100):
            try:
                seat.choose(VIEW)
            except Forfeit:
                assert seat.fault.code == "silent"
                return made
        return 100

    return count


@pytest.mark.parametrize("every", [player.SLICE, 0.01], ids=["quiet", "writing its log"])
def test_sleeping_runs_out_and_waiting_for_a_processor_does_not(moves_made, every):
    assert moves_made(12, every) == 0
    assert moves_made(6, every) == 7
    assert moves_made(1.8, every) == 100
    assert moves_made(12, every, usage.BUSY_RATE) == 100


def test_a_machine_that_sleeps_and_wakes_causes_no_forfeit(moves_made):
    assert moves_made(7200, every=3600) == 100


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
def test_the_clock_slows_for_a_busy_thread_while_the_first_one_waits():
    code = """
import hashlib, sys, threading
sys.stdin.readline()
threading.Thread(target=hashlib.pbkdf2_hmac, args=["sha1", b"", b"", 2**31 - 1]).start()
sys.stdin.readline()
"""
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, bufsize=0) as bot:
        try:
            wait_for(lambda: usage.clock_rate(bot.pid) == 1)
            bot.stdin.write(b"\n")
            started = usage.cpu_seconds(bot.pid)
            wait_for(lambda: usage.cpu_seconds(bot.pid) > started + 0.3)
            wait_for(lambda: usage.clock_rate(bot.pid) == usage.BUSY_RATE)
        finally:
            bot.kill()

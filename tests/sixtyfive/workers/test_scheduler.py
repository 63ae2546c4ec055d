import threading
from datetime import timedelta

import pytest
from django.utils import timezone

from sixtyfive.models import Heartbeat
from sixtyfive.workers.scheduler import Chore, scheduling
from tests.support.serving import wait_for


@pytest.fixture(autouse=True)
def nothing_left_over(transactional_db, settings, tmp_path):
    """`scheduling` waits only a moment for its threads, and a late one would meet the next test."""
    settings.DATA_DIR = tmp_path
    yield
    names = ("heartbeat", "chores")
    wait_for(lambda: not any(thread.name.startswith(names) for thread in threading.enumerate()))


def test_a_failing_or_slow_chore_stops_no_other(caplog):
    calls, released = [], threading.Event()

    def broken():
        raise OSError("disk full")

    chores = [
        Chore(broken, every=0.01),
        Chore(lambda: calls.append(1), every=0.01),
        Chore(released.wait, every=60),
    ]
    with scheduling(chores):
        wait_for(lambda: len(calls) >= 3)
        released.set()
    assert caplog.text.count("broken failed") == 1


def test_a_scheduler_shows_while_it_runs(settings, monkeypatch):
    monkeypatch.setattr(Heartbeat, "EVERY", timedelta(hours=1))
    with scheduling([]):
        wait_for((settings.DATA_DIR / "scheduler.alive").exists)
        assert wait_for(Heartbeat.objects.first) in Heartbeat.alive()
    wait_for(lambda: not Heartbeat.objects.exists())


@pytest.mark.postgres
def test_a_scheduler_whose_clock_is_behind_shows_too(monkeypatch):
    late = timezone.now() - timedelta(days=1)
    monkeypatch.setattr(timezone, "now", lambda: late)
    with scheduling([]):
        assert wait_for(Heartbeat.objects.first) in Heartbeat.alive()

from datetime import timedelta
from io import BytesIO
from types import SimpleNamespace

import pytest
from django.utils import timezone

from games.bots.queue import MOST_ATTEMPTS
from games.models import Trial
from sixtyfive.models import BackupLog, Heartbeat
from sixtyfive.status.report import report
from sixtyfive.workers import heartbeat
from sixtyfive.workers.heartbeat import forget_the_dead
from sixtyfive.workers.work import drain
from tests.support.backups import contents
from tests.support.factories import api_client, make_club, make_user, queue_bot_match
from tests.support.uploads import ready_version
from tournaments.rounds import bot_matches


@pytest.fixture(autouse=True)
def data_folder_and_slow_heartbeats(settings, tmp_path, monkeypatch):
    monkeypatch.setattr(Heartbeat, "EVERY", timedelta(hours=1))
    settings.DATA_DIR = tmp_path


def ago(**time):
    return timezone.now() - timedelta(**time)


def test_it_counts_live_workers_and_times_the_queue(admin_user, admin_client):
    Heartbeat.objects.create(role="worker", name="here:1", seen_at=ago(seconds=5))
    Heartbeat.objects.create(role="worker", name="here:2", seen_at=ago(hours=4))
    match = queue_bot_match()
    match.queued_at = ago(minutes=10)
    match.save()
    status = api_client(admin_user).get("/api/v1/status/").json()
    assert (status["workers"], status["waiting"]) == (1, 1)
    assert status["queue_seconds"] >= 600
    assert admin_client.get("/status/").text.count("Not answering") == 1


def test_it_warns_of_what_is_missing_until_it_is_there(admin_client):
    warnings = ["No worker is running", "No scheduler is running", "no recent backup"]
    BackupLog.objects.create(made_at=ago(days=3))
    assert all(warning in admin_client.get("/status/").text for warning in warnings)
    BackupLog.objects.create()
    for role in Heartbeat.Role:
        Heartbeat.objects.create(role=role, name="here:1", seen_at=timezone.now())
    assert not any(warning in admin_client.get("/status/").text for warning in warnings)


def test_it_warns_of_an_upload_that_no_worker_checks(admin_client):
    ready_version(make_user())
    assert "waits for its check" not in admin_client.get("/status/").text
    assert "Uploads to check</dt>\n<dd>0<" in admin_client.get("/status/").text
    Trial.objects.update(due_at=ago(hours=1))
    assert "Uploads to check</dt>\n<dd>1<" in admin_client.get("/status/").text
    assert "waits for its check" in admin_client.get("/status/").text


@pytest.mark.postgres
@pytest.mark.parametrize("days", [-1, 1])
def test_a_wrong_clock_neither_hides_a_worker_nor_a_waiting_upload(db, monkeypatch, days):
    ready_version(make_user())
    now = timezone.now()
    Heartbeat.objects.create(role="worker", name="live:1", seen_at=now)
    Heartbeat.objects.create(role="worker", name="dead:1", seen_at=ago(hours=4))
    monkeypatch.setattr(timezone, "now", lambda: now + timedelta(days=days))
    assert report().workers == 1
    forget_the_dead()
    assert Heartbeat.objects.get().name == "live:1"
    for waited, warns in [(timedelta(0), False), (timedelta(hours=1), True)]:
        Trial.objects.update(due_at=now - waited)
        assert report().uploads_wait == warns


def test_a_match_that_keeps_failing_is_shown_and_can_be_run_again(admin_client, monkeypatch):
    match = queue_bot_match()
    with monkeypatch.context() as broken:
        broken.setattr(bot_matches, "play", lambda match: 1 / 0)
        broken.setattr("games.bots.queue.PAUSES", [0])
        drain()
    match.refresh_from_db()
    assert (match.status, match.attempts) == ("failed", MOST_ATTEMPTS)
    assert "ZeroDivisionError" in admin_client.get("/status/").text

    page = admin_client.post(f"/status/run-again/{match.pk}/", follow=True)
    assert "1 match is back in the queue" in page.text
    drain()
    match.refresh_from_db()
    assert match.is_finished


def test_an_admin_backs_up_and_downloads(transactional_db, admin_client):
    make_club("Atout")
    page = admin_client.post("/status/backups/", follow=True)
    (backup,) = page.context["report"].backups
    download = admin_client.get(f"/status/backups/{backup.name}")
    assert contents(BytesIO(download.getvalue()))["clubs.club"][0]["name"] == "Atout"


def test_only_a_kept_backup_can_be_downloaded(admin_client, tmp_path):
    (tmp_path / "backups").mkdir()
    (tmp_path / "secret_key").write_text("secret")
    for name in ("..%2Fsecret_key", "..%5Csecret_key", "secret_key", "*"):
        assert admin_client.get(f"/status/backups/{name}").status_code == 404


def test_all_processes_beat_at_the_same_moments(db, monkeypatch):
    waits = []
    stopped = SimpleNamespace(is_set=lambda: bool(waits), wait=waits.append)
    monkeypatch.setattr(heartbeat, "time", SimpleNamespace(time=lambda: 3600 * 1000 + 4))
    monkeypatch.setattr(heartbeat, "connection", SimpleNamespace(close=lambda: None))
    heartbeat._beat(Heartbeat.Role.WORKER, stopped)
    assert waits == [3596]

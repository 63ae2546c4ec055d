from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from celery import current_app
from django.core.cache import cache
from django.db import connection
from django.utils import timezone

from common.errors import Conflict
from engine.problems import Problem
from engine.sandbox import runtimes
from games.bots import queue, sandbox
from games.bots.playing import play
from games.models import Archive, Match, RoundLog
from games.workers import wake_workers
from tests.support import factories
from tests.support.bots import needs_sandbox, zipped
from tests.support.serving import wait_for
from tests.support.uploads import ready_version, team_of
from tournaments.rounds import bot_matches

pytestmark = pytest.mark.django_db


def lapse(match):
    Match.objects.filter(pk=match.pk).update(lease_until=timezone.now() - timedelta(hours=1))
    return queue.requeue_lapsed()


def test_tournament_matches_go_before_older_ladder_games_and_people_are_never_queued():
    club = factories.make_club()
    teams = {"ns": factories.make_team(club), "ew": factories.make_team(club)}
    Match.objects.create(kind="people", club=club, **teams)
    ladder = factories.queue_bot_match(priority=Match.Priority.LADDER)
    urgent = factories.queue_bot_match()
    assert [queue.claim_next() for _ in range(3)] == [urgent, ladder, None]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("left", [set(), {0}])
def test_racing_workers_claim_each_match_once(monkeypatch, left):
    monkeypatch.setattr(queue, "players_left", lambda: left)
    queued = [factories.queue_bot_match().pk for _ in range(24)]

    def claim_all(_):
        try:
            return [match.pk for match in iter(queue.claim_next, None)]
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pk for own in pool.map(claim_all, range(4)) for pk in own) == queued


def test_a_result_from_a_lapsed_lease_or_delivered_twice_is_stored_once(monkeypatch):
    monkeypatch.setattr(queue, "LEASE", timedelta(hours=1))
    match = factories.queue_bot_match()
    late = queue.claim_next()
    assert queue.requeue_lapsed() == 0
    assert lapse(late) == 1
    current = queue.claim_next()
    played = play(current)
    assert play(late).record == played.record

    bot_matches.finish_match(late, played)
    match.refresh_from_db()
    assert match.status == "running"
    for _ in range(2):
        bot_matches.finish_match(current, played)
    match.refresh_from_db()
    assert (match.status, match.revision, match.winner) == ("finished", 1, played.record.winner)
    assert RoundLog.objects.count() == len(played.record.deals)


@pytest.mark.django_db(transaction=True)
def test_a_slow_match_keeps_its_lease_on_a_machine_whose_clock_is_late(monkeypatch):
    monkeypatch.setattr(queue, "LEASE", timedelta(seconds=1))
    factories.queue_bot_match()
    match = queue.claim_next()
    yesterday = timezone.now() - timedelta(days=1)
    monkeypatch.setattr(timezone, "now", lambda: yesterday)
    with queue.renewing(match):
        wait_for(lambda: Match.objects.get().lease_until > match.lease_until)


@pytest.mark.parametrize("days", [-1, 1])
def test_a_wrong_clock_neither_shortens_a_lease_nor_ends_another(monkeypatch, days):
    monkeypatch.setattr(queue, "LEASE", timedelta(hours=1))
    wrong = timezone.now() + timedelta(days)
    factories.queue_bot_match()
    with monkeypatch.context() as patch:
        patch.setattr(timezone, "now", lambda: wrong)
        match = queue.claim_next()
    assert queue.requeue_lapsed() == 0
    assert match.lease_until < timezone.now() + timedelta(hours=2)
    monkeypatch.setattr(timezone, "now", lambda: wrong)
    assert queue.requeue_lapsed() == 0


@pytest.mark.parametrize("lack", ["sandbox", "Node.js"])
def test_a_worker_leaves_what_it_cannot_run_and_the_admin_sees_why(
    lack, monkeypatch, settings, admin_client
):
    version = ready_version(factories.make_user())
    files = zipped({"bot.toml": 'run = ["node", "bot.js"]', "bot.js": ""})
    Archive.objects.update(filename="bot.zip", data=files)
    left = [factories.queue_bot_match(**{side: team_of(version)}) for side in ("ns", "ew")]
    playable = factories.queue_bot_match()
    settings.SANDBOX = lack == "sandbox"
    monkeypatch.setattr(sandbox, "_states", {})
    monkeypatch.setattr(sandbox, "sandbox_problem", lambda hidden: Problem("no_landlock"))
    monkeypatch.setattr(runtimes, "node", lambda: None)

    assert [queue.claim_next(), queue.claim_next()] == [playable, None]
    assert [match.attempts for match in queue.waiting()] == [0, 0]
    page = admin_client.get("/status/")
    (reason,) = page.context["report"].lacks
    assert lack in reason and "Left by a worker" in page.text and "can run their bots" in page.text

    # Another worker, which has it all.
    cache.clear()
    settings.SANDBOX = False
    monkeypatch.setattr(runtimes, "node", lambda: "/usr/bin/node")
    assert list(iter(queue.claim_next, None)) == left
    assert not queue.left().exists()


def test_a_worker_without_node_plays_other_uploads(monkeypatch, settings):
    settings.SANDBOX = False
    monkeypatch.setattr(runtimes, "node", lambda: None)
    match = factories.queue_bot_match(team_of(ready_version(factories.make_user())))
    assert queue.claim_next() == match


def test_our_own_failure_is_never_a_result_and_is_not_retried_for_ever(monkeypatch):
    match = factories.queue_bot_match()

    def fail(_):
        raise OSError("no space left")

    with monkeypatch.context() as patch:
        patch.setattr(bot_matches, "play", fail)
        patch.setattr(queue, "PAUSES", [0])
        while bot_matches.play_next_match():
            pass
    match.refresh_from_db()
    assert (match.status, match.attempts, match.winner) == ("failed", queue.MOST_ATTEMPTS, "")
    assert "no space left" in match.error

    bot_matches.retry_match(None, match)
    assert bot_matches.play_next_match()
    assert Match.objects.get().is_finished
    with pytest.raises(Conflict):
        bot_matches.retry_match(None, match)


def test_a_passing_trouble_does_not_use_up_the_attempts(monkeypatch):
    match = factories.queue_bot_match()
    with monkeypatch.context() as patch:
        patch.setattr(bot_matches, "play", lambda match: 1 / 0)
        patch.setattr(queue, "PAUSES", [0, 86400])
        while bot_matches.play_next_match():
            pass
    assert Match.objects.values_list("status", "attempts").get() == ("pending", 2)

    lapse(match)
    assert bot_matches.play_next_match()
    assert Match.objects.get().is_finished


def test_a_restart_requeues_without_charging_an_attempt():
    factories.queue_bot_match()
    queue.claim_next()
    assert queue.requeue_all() == 1
    assert Match.objects.values_list("status", "attempts").get() == ("pending", 0)


def test_a_broker_that_is_down_fails_nothing(
    monkeypatch, django_capture_on_commit_callbacks, caplog
):
    def refuse(*args, **options):
        raise ConnectionRefusedError

    monkeypatch.setattr(current_app, "send_task", refuse)
    with django_capture_on_commit_callbacks(execute=True):
        wake_workers()
    assert "Could not wake the workers" in caplog.text


@needs_sandbox
def test_a_node_that_fails_its_canary_is_left_to_others_and_not_offered(monkeypatch, admin_client):
    version = ready_version(factories.make_user())
    files = zipped({"bot.toml": 'run = ["node", "bot.js"]', "bot.js": ""})
    Archive.objects.update(filename="bot.zip", data=files)
    factories.queue_bot_match(team_of(version))
    failed = Problem("runtime_failed", {"name": "Node.js", "error": "bad option"})
    monkeypatch.setattr(runtimes, "node", lambda: "/usr/bin/node")
    monkeypatch.setattr(runtimes, "offered", lambda: {"Python": "3", "Node.js": "99"})
    monkeypatch.setattr(sandbox, "runtime_problem", lambda runtime, hidden: failed)
    assert queue.claim_next() is None
    assert "bad option" in queue.left().get().error
    assert admin_client.get("/bots/upload/").context["offered"] == {"Python": "3"}

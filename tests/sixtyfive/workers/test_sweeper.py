import pytest

from games.workers import MOST_WAKE_UPS, unread_wake_ups
from sixtyfive.celery import app
from sixtyfive.workers.work import sweep
from tests.support.factories import queue_bot_match
from tests.support.tournaments import bot_tournament
from tournaments.models import Tournament
from tournaments.rounds import bot_matches


def test_one_match_wakes_all_and_messages_do_not_pile_up(db, django_capture_on_commit_callbacks):
    app.control.purge()
    queue_bot_match()
    for _ in range(3):
        with django_capture_on_commit_callbacks(execute=True):
            sweep()
        assert unread_wake_ups() == MOST_WAKE_UPS


def test_a_tournament_that_cannot_advance_holds_no_other_up(db, monkeypatch):
    for _ in range(2):
        bot_tournament()
    Tournament.objects.update(status="running")
    tried = []
    monkeypatch.setattr(bot_matches, "advance", lambda each: tried.append(each) or 1 / 0)
    with pytest.raises(ExceptionGroup):
        bot_matches.advance_all()
    assert len(tried) == 2

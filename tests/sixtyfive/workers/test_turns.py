"""Workers take turns between clubs and authors."""

import threading
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from games.bots import queue, shares
from games.models import BotVersion, Match, Trial
from ladder.choosing import choose_pairings
from ladder.queries import Rung
from ratings.algorithms.joint import fit_jointly
from sixtyfive.workers import turns, work, worker
from tests.support import factories, tournaments
from tests.support.serving import wait_for
from tests.support.uploads import ready_version
from tournaments.history.progress import matches_of
from tournaments.rounds import bot_matches
from tournaments.rounds.actions import pair_next_round

pytestmark = pytest.mark.django_db


@pytest.fixture
def rota(monkeypatch):
    monkeypatch.setattr(turns, "TURN_SECONDS", 0)
    return turns.Rota()


def queue_in(share, count=1):
    for _ in range(count):
        factories.queue_bot_match(share=share, target=1)


def finished():
    done = Match.objects.filter(status="finished").order_by("played_at")
    return list(done.values_list("share", flat=True))


def waiting_upload(author, name):
    version = ready_version(author, name=name)
    BotVersion.objects.filter(pk=version.pk).update(status="checking")
    Trial.objects.filter(version=version).update(due_at=timezone.now())
    return version


def test_shares_take_turns_and_the_ladder_has_one_for_all_its_authors(rota):
    for share, count in {"club:1": 5, "club:2": 2, "ladder:1": 2, "ladder:2": 1}.items():
        queue_in(share, count)
    while rota.take_turn():
        pass
    assert finished() == [
        "club:1",
        "club:2",
        "ladder:1",
        "club:1",
        "club:2",
        "ladder:2",
        "club:1",
        "ladder:1",
        "club:1",
        "club:1",
    ]


def test_a_share_that_holds_another_worker_goes_last(rota):
    queue_in("club:1", 2)
    queue_in("club:2", 2)
    queue.claim_next("club:1")
    assert rota.take_turn() and rota.take_turn()
    assert finished() == ["club:2", "club:2"]


def test_one_authors_uploads_do_not_keep_anothers_waiting(rota, monkeypatch):
    busy, other, checked = factories.make_user(), factories.make_user(), []
    many = [waiting_upload(busy, name) for name in "abc"]
    one = waiting_upload(other, "mine")
    listed = factories.api_client().get("/api/v1/bots/").json()["results"]
    places = {row["id"]: row["queue"]["place"] for row in listed if row["queue"]}
    assert places == {many[0].pk: 1, one.pk: 2, many[1].pk: 3, many[2].pk: 4}
    assert "Number 2 in the queue" in factories.api_client().get(one.get_absolute_url()).text

    monkeypatch.setattr("games.bots.trials._judge", lambda trial: checked.append(trial.version))
    monkeypatch.setattr("games.bots.trials._store", lambda held, *_: held.update(due_at=None))
    while rota.take_turn():
        pass
    assert [version.pk for version in checked] == sorted(places, key=places.get)


def test_a_spare_is_not_for_a_share_in_hand_nor_for_one_accounts_third_club(rota):
    greedy = factories.make_user()
    clubs = [factories.make_club(f"Club {n}") for n in range(4)]
    for club in clubs[:3]:
        club.memberships.create(user=greedy, role="organiser")
    own = [shares.of_club(club.pk) for club in clubs]
    for share in own:
        queue_in(share, 2)
    queue.claim_next(own[0]), queue.claim_next(own[1])
    while rota.take_turn(spare=True):
        pass
    assert finished() == [own[3], own[3]]


@pytest.mark.django_db(transaction=True)
def test_another_clubs_tournament_is_played_while_a_slow_match_holds_the_worker(monkeypatch):
    slow, quick = (tournaments.bot_tournament(target=1) for _ in range(2))
    release, play = threading.Event(), bot_matches.play

    def play_slowly(match):
        assert match.club_id != slow.club_id or release.wait(60)
        return play(match)

    monkeypatch.setattr(bot_matches, "play", play_slowly)
    monkeypatch.setattr(worker, "_HELD_UP_SECONDS", 0.1)
    monkeypatch.setattr(worker, "_LOOK_EVERY", 0.05)
    pair_next_round(None, slow)
    held = threading.Thread(target=lambda: (work.drain(), connection.close()))
    with worker.standing_by():
        held.start()
        try:
            wait_for(queue.running().exists, 30)
            pair_next_round(None, quick)
            wait_for(lambda: not matches_of(quick).exclude(status="finished").exists(), 30)
            assert sorted(m.status for m in matches_of(slow)) == ["pending", "running"]
        finally:
            release.set()
            held.join()


def test_a_waiting_tournament_shows_its_place_and_a_rough_time(admin_client):
    club = factories.make_club()
    first, second = (
        tournaments.bot_tournament(club=club, matches_per_pairing=10) for _ in range(2)
    )
    elsewhere = tournaments.bot_tournament()
    for tournament in (first, second, elsewhere):
        pair_next_round(None, tournament)
    # Two matches in two minutes, so the other eight will take eight minutes.
    matches_of(first).update(queued_at=timezone.now() - timedelta(minutes=2))
    for _ in range(2):
        bot_matches.play_next_match()

    def wait_of(tournament):
        return admin_client.get(f"/api/v1/tournaments/{tournament.pk}/queue/").json()

    assert wait_of(first) == {"place": None, "seconds": None}
    assert wait_of(second) == {"place": 2, "seconds": pytest.approx(8 * 60, abs=60)}
    assert wait_of(elsewhere) == {"place": 1, "seconds": 5}
    page = second.get_absolute_url()
    assert f'data-live="{page}queue/"' in admin_client.get(page).text
    for region in ("queue", "control"):
        assert "Number 2 in the queue" in admin_client.get(f"{page}{region}/").text


def test_one_authors_many_bots_leave_room_on_the_ladder():
    house = Rung(0, None, 1500, 0, 0)
    many = [Rung(player, 1, 1500, 300, 0) for player in range(1, 20)]
    fit = fit_jointly([], 0, range(20), margins_only=True)
    pairings = choose_pairings([house, *many], fit, (), 8)
    assert len(pairings) == 4

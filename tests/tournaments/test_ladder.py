from datetime import timedelta
from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from common.errors import Conflict
from games.actions.bots import update_bot
from games.bots import queue
from games.bots.results import results_per_opponent
from games.card_table.records import record_of
from games.models import Bot, Match, SeatLog
from sixtyfive.work import drain
from tests.bots import needs_sandbox, source
from tests.factories import api_client, house, make_club, make_user, queue_bot_match
from tests.games.uploading import ready_version, team_of, upload
from tournaments.actions.ladder import expire_old_games, schedule_ladder, set_budget
from tournaments.ladder import choosing
from tournaments.ladder.choosing import Rung, choose_pairings
from tournaments.ladder.standings import ladder_standings

pytestmark = pytest.mark.django_db

HOUSE = [Rung(1, None, 1500, 0, 900), Rung(2, None, 1000, 20, 900), Rung(3, None, 2000, 20, 900)]


@pytest.fixture(autouse=True)
def quick_house():
    house("steady"), house("random")
    Bot.objects.filter(name="expert").update(retired=True)


def pairs(rungs, playing=(), most=9, seed=0):
    return [(a.player, b.player) for a, b in choose_pairings(rungs, playing, most, Random(seed))]


def test_the_most_uncertain_goes_first_against_a_near_opponent_of_another_author():
    own = [Rung(10, 7, 1900, 60, 50), Rung(11, 7, 1900, 350, 0)]
    others = [Rung(20, 8, 1850, 20, 400), Rung(21, 8, 1950, 20, 400)]
    chosen = {pair for n in range(50) for pair in pairs(HOUSE + own + others, most=1, seed=n)}
    assert chosen == {(11, 3), (11, 20), (11, 21)}
    assert [first for first, _ in pairs(HOUSE + own + others, playing=[11])] == [10]


def test_it_rests_once_settled_and_with_the_house_alone():
    assert not pairs([*HOUSE, Rung(10, 7, 1600, 24, 200), Rung(11, 8, 300, 120, 500)])
    assert not pairs([Rung(1, None, 1500, 0, 0), Rung(2, None, 1500, 350, 0)])
    assert not pairs([Rung(10, 7, 1500, 350, 0), Rung(11, 7, 1500, 350, 0)])


@needs_sandbox
def test_a_new_bot_is_ranked_by_itself_and_then_the_ladder_rests(monkeypatch):
    monkeypatch.setattr(choosing, "SETTLED_MATCHES", 8)
    assert schedule_ladder() == 0
    version = ready_version(make_user())
    while schedule_ladder():
        drain()
    first, second = Match.objects.order_by("id")[:2]
    assert (first.seed, first.ns, first.ew) == (second.seed, second.ew, second.ns)
    assert first.ns == team_of(version)
    rows = api_client().get("/api/v1/ladder/standings/").data["results"]
    mine = next(row for row in rows if row["id"] == version.pk)
    results = results_per_opponent(version)
    assert mine["matches"] == sum(versus.played for versus in results) >= 8
    assert mine["wins"] == sum(versus.won for versus in results) and mine["deviation"] < 350
    assert api_client().get("/api/v1/ladder/").data["activity"] == "resting"
    with CaptureQueriesContext(connection) as queries:
        schedule_ladder()
    assert all(query["sql"].startswith("SELECT") for query in queries)


@needs_sandbox
def test_a_broken_new_version_leaves_the_previous_one_playing():
    author = make_user()

    def on_ladder():
        return [row.version for row in ladder_standings() if row.version.bot.owner]

    first = ready_version(author)
    assert upload(author, "import nothing").status == "rejected" and on_ladder() == [first]
    third = ready_version(author)
    assert on_ladder() == [third]
    update_bot(author, third.bot, retired=True)
    assert on_ladder() == []
    update_bot(author, third.bot, retired=False)
    author.is_active = False
    author.save()
    assert on_ladder() == []


@needs_sandbox
def test_the_budget_holds_and_tournaments_go_first():
    admin = make_user(admin=True)
    for _ in range(4):
        ready_version(make_user(), "1 / 0")
    set_budget(admin, 0)
    assert schedule_ladder() == 0
    set_budget(admin, 5)
    assert (schedule_ladder(), schedule_ladder()) == (2, 0)
    later = queue_bot_match(club=make_club())
    assert queue.claim_next() == later
    drain()
    assert schedule_ladder() == 0
    assert api_client().get("/api/v1/ladder/").data["activity"] == "waiting"
    Match.objects.filter(club=None).update(played_at=timezone.now() - timedelta(minutes=61))
    assert schedule_ladder() == 2


@needs_sandbox
def test_old_ladder_games_lose_cards_and_logs_and_keep_results(client, monkeypatch):
    monkeypatch.setattr("tournaments.actions.ladder.EXPIRED_AT_ONCE", 1)
    team = team_of(ready_version(make_user(), source("print('hello', file=sys.stderr)")))
    ladder = {"priority": Match.Priority.LADDER, "target": 1}
    old, twin, recent = (queue_bot_match(team, **ladder) for _ in range(3))
    in_a_cup = queue_bot_match(team, club=make_club(), target=1)
    drain()
    Match.objects.exclude(pk=recent.pk).update(played_at=timezone.now() - timedelta(days=31))
    results = list(Match.objects.order_by("id").values())
    assert (expire_old_games(), expire_old_games()) == (2, 0)
    assert list(Match.objects.order_by("id").values()) == results
    assert {log.match for log in SeatLog.objects.all()} == {recent, in_a_cup}
    assert record_of(Match.objects.get(pk=recent.pk)) and twin.logs.get().points
    with pytest.raises(Conflict):
        record_of(Match.objects.get(pk=old.pk))
    assert client.get(old.get_absolute_url()).status_code == 200


@needs_sandbox
def test_pages_and_lists_make_a_constant_number_of_queries(client):
    author = make_user()
    client.force_login(author, "django.contrib.auth.backends.ModelBackend")

    def counts():
        mine, other = ready_version(author, "1 / 0"), ready_version(make_user())
        for opponent in ready_version(make_user()), other:
            queue_bot_match(team_of(mine), team_of(opponent))
        drain()
        page, api = f"/bots/{mine.bot_id}/", f"/api/v1/bots/{mine.pk}/"
        found = []
        lists = ("/api/v1/bots/", f"{api}logs/", f"{api}records/", "/api/v1/ladder/standings/")
        for url in ("/bots/", "/ladder/", page, f"{page}logs/", *lists):
            with CaptureQueriesContext(connection) as queries:
                assert client.get(url).status_code == 200
            found.append(len(queries))
        return found

    counts()
    assert counts() == counts()


def test_results_per_opponent_cover_a_window_of_recent_matches(monkeypatch):
    monkeypatch.setattr("games.bots.results.RECENT", 3)
    steady, other = team_of(house("steady")), team_of(house("random"))
    result = {"status": "finished", "played_at": timezone.now(), "winner": "NS"}
    for ns, ew in [(steady, other)] * 3 + [(other, steady)] * 2:
        queue_bot_match(ns, ew, **result)
    (versus,) = results_per_opponent(house("steady"))
    assert (versus.opponent, versus.won, versus.lost) == (other, 1, 2)

"""What a bot's author reads and does: versions, results, comparisons and challenges."""

from importlib import import_module
from pathlib import Path

import pytest
from django.apps import apps
from django.db import connection
from django.db.migrations.loader import MigrationLoader

import games
from clubs.accounts.actions import close_account
from clubs.models import Player, Team
from games.bots import actions, shares
from games.models import Bot, Match, SeatLog
from ladder.actions import set_budget
from ladder.queries import ladder_versions
from sixtyfive.workers.work import drain
from tests.support.bots import needs_sandbox
from tests.support.factories import api_client, house, house_team, make_user
from tests.support.ratings import duplicates, play_bots, settle
from tests.support.tournaments import bot_tournament, play_out
from tests.support.uploads import logged_in, ready_version, team_of, upload, words_of
from tournaments.entries.actions import enter_bots
from tournaments.entries.attendance import withdraw
from tournaments.models import Entry

pytestmark = pytest.mark.django_db


@pytest.fixture
def ada():
    return make_user("ada")


def page(user, version, query=""):
    return words_of(logged_in(user).get(f"/bots/{version.bot_id}/{query}"))


def test_the_page_says_whether_a_version_is_better_than_the_last(ada):
    old, new = ready_version(ada), ready_version(ada)
    duplicates(team_of(old), house_team("steady"), 0, 1)
    duplicates(team_of(new), team_of(old), 4, 1)
    settle()
    assert "Is it better than version 1? It is too early to tell." in page(ada, new)
    duplicates(team_of(new), team_of(old), 4, 29)
    settle()
    assert "Yes, it is stronger. Against mine v1 (ada): +" in page(ada, new)
    answer = api_client().get(f"/api/v1/bots/{new.pk}/rating/").json()
    low, high = answer["lead"]["interval"]
    assert answer["previous"] == 1 and 0 < low < answer["lead"]["difference"] < high < 200
    assert answer["lead"]["chance"] > 0.975
    assert api_client().get(f"/api/v1/bots/{old.pk}/rating/").json()["lead"] is None


def test_an_author_hears_of_forfeits_and_goes_back_to_an_earlier_version(ada):
    old, new = ready_version(ada), ready_version(ada)
    play_bots(team_of(new), house_team("steady"))
    lost = play_bots(team_of(new), house_team("steady"), 200, forfeit="NS", forfeit_seat="N")
    problem = {"code": "failed", "fields": {"error": "KeyError: 7"}}
    SeatLog.objects.create(match=lost, seat="N", version=new, problem=problem)
    assert "Version 2 has forfeited 1 of its 2 matches. The last time:" in page(ada, new)
    assert "KeyError: 7" in page(ada, new) and "KeyError" not in page(make_user(), new)

    def on_ladder():
        return list(ladder_versions().exclude(bot__owner=None))

    logged_in(ada).post(f"/bots/versions/{old.pk}/choose/")
    assert on_ladder() == [old] and "Version 1 Rating" in page(ada, new)
    assert "The version on the ladder is version 1." in page(ada, new, "?version=2")
    newest = ready_version(ada)
    assert on_ladder() == [newest]
    assert api_client(ada).post(f"/api/v1/bots/{new.pk}/choose/").status_code == 200
    assert on_ladder() == [new]


def test_counts_lists_and_filters_agree_whatever_is_rated(ada):
    version, steady = ready_version(ada), house_team("steady")
    mine = team_of(version)
    for _ in range(11):
        play_bots(mine, steady)
    play_bots(steady, mine, rated=False)
    play_bots(steady, mine, forfeit="EW", forfeit_seat="E")
    play_bots(mine, mine)
    settle()
    text = page(ada, version)
    assert "Matches 14 Wins 12 Forfeits 1 Matches counted in its rating: 12." in text
    assert "steady 11 2 1" in text and "mine v1 (ada) 1 0 0" in text
    for outcome, count in ("", 14), ("won", 12), ("lost", 2), ("forfeited", 1):
        listed = logged_in(ada).get(f"/bots/versions/{version.pk}/matches/?outcome={outcome}")
        assert len(listed.context["matches"]) == count
        asked = {"bot": version.pk, "outcome": outcome}
        assert api_client().get("/api/v1/matches/", asked).data["count"] == count


@needs_sandbox
def test_a_rejection_keeps_its_reason_and_a_closed_account_leaves_no_name(ada):
    upload(ada, "import nothing")
    version = ready_version(ada)
    assert "nothing" in page(ada, version) and "nothing" not in page(make_user(), version)
    close_account(ada)
    assert not Player.objects.filter(name__contains="ada")
    assert Player.objects.get(pk=version.player_id).name == f"mine v2 (#{ada.pk})"


@pytest.mark.parametrize("seat", ["a", "b"])
def test_a_closed_accounts_name_leaves_the_tournaments_of_its_bots_at_once(ada, client, seat):
    authors = [ada, make_user("bo")]
    versions = [ready_version(one) for one in (authors if seat == "a" else reversed(authors))]
    tournament = bot_tournament(teams=(), self_registration=True)
    Entry.objects.create(tournament=tournament, team=Team.of(*(one.player for one in versions)))
    assert "(ada)" in client.get(tournament.get_absolute_url()).text
    close_account(ada)
    text = client.get(tournament.get_absolute_url()).text
    assert "(ada)" not in text and f"(#{ada.pk})" in text


def test_namesakes_have_one_name_each_on_every_page(ada, client):
    one, other = ready_version(ada, name="mybot"), ready_version(make_user("bo"), name="mybot")
    match = play_bots(team_of(one), team_of(other))
    settle()
    for address in "/ladder/", "/ratings/", match.get_absolute_url():
        text = words_of(client.get(address))
        assert "mybot v1 (ada)" in text and "mybot v1 (bo)" in text


def test_a_paused_ladder_says_why_a_bot_waits(ada):
    version = ready_version(ada)
    assert "paused" not in page(ada, version)
    set_budget(make_user(admin=True), 0)
    assert "because an admin has paused the ladder" in page(ada, version)


def test_a_bot_that_withdrew_before_the_start_can_enter_again_or_leaves_no_row(ada):
    cup, version = bot_tournament(target=1, matches_per_pairing=2), ready_version(ada)

    def listed():
        rows = api_client().get(f"/api/v1/tournaments/{cup.pk}/standings/").json()["results"]
        return "mine v1 (ada)" in [row["name"] for row in rows]

    for _ in range(2):
        entry = enter_bots(ada, cup, [version, version])
        assert listed() and cup.name in page(ada, version)
        withdraw(ada, entry)
        assert not listed()
    play_out(cup)
    assert not listed() and cup.entries.count() == 2


@needs_sandbox
def test_a_challenge_is_played_in_its_author_s_share_and_rated(ada, monkeypatch):
    monkeypatch.setattr(actions, "MOST_MATCHES_A_DAY", 5)
    version, api = ready_version(ada), api_client(ada)
    route = f"/api/v1/bots/{version.pk}/challenge/"

    def send(opponent, matches):
        return api.post(route, {"opponent": opponent, "matches": matches}, format="json")

    steady = house("steady").pk
    for opponent, matches, field in (steady, 3, "matches"), (version.pk, 2, "opponent"):
        assert list(send(opponent, matches).data) == [field]
    assert list(send(10**6, 2).data) == ["opponent"]
    retired = ready_version(make_user())
    Bot.objects.filter(pk=retired.bot_id).update(retired=True)
    assert send(retired.pk, 2).status_code == 409

    assert send(steady, 2).status_code == 201
    assert send(steady, 4).data["code"] == "over_share"
    assert set(Match.objects.values_list("share", flat=True)) == {shares.of_author(ada.pk)}
    drain()
    (done,) = api.get(route).json()["results"]
    assert (done["matches"], done["played"]) == (2, 2) and done["lead"]["difference"] < 0
    assert api.get(f"/api/v1/bots/{version.pk}/rating/").json()["matches"] == 2
    assert "Played: 2 of 2." in page(ada, version)


def test_a_challenge_counts_its_wins_as_the_table_below_it_does(ada):
    version, opponent = ready_version(ada), ready_version(make_user())
    actions.challenge_bot(ada, version, opponent, 4)
    Bot.objects.filter(pk=opponent.bot_id).update(disabled=True)
    drain()
    (done,) = api_client().get(f"/api/v1/bots/{version.pk}/challenge/").json()["results"]
    wins = api_client().get("/api/v1/matches/", {"bot": version.pk, "outcome": "won"}).json()
    assert done["won"] == wins["count"] == 4
    assert "Played: 4 of 4. Won: 4." in page(ada, version)
    assert "Forfeits, which the estimate leaves out: 4." in page(ada, version)


def test_the_upgrade_mends_the_house_bots_search_names():
    Player.objects.filter(kind="bot").update(search="player object none")
    import_module("games.migrations.0017_house_bots_search_names").mend_search_names(apps, None)
    assert all(bot.search == bot.name for bot in Player.objects.filter(kind="bot"))


def test_a_migration_gives_a_new_player_its_search_name():
    state = MigrationLoader(connection).project_state()
    state.apps.get_model("clubs.Player").objects.create(kind="bot", name="Maître", key="maître")
    assert Player.objects.get(name="Maître").search == "maitre"


def test_the_upgrade_renames_namesakes_alone(ada):
    versions = [ready_version(ada), ready_version(make_user("bo")), ready_version(ada, name="own")]
    for version, name in zip(versions, ["mine v1", "mine #2 v1", "own v1"], strict=True):
        Player.objects.filter(pk=version.player_id).update(name=name)
    (migration,) = Path(games.__file__).parent.glob("migrations/*_name_namesake_bots.py")
    import_module(f"games.migrations.{migration.stem}").name_bots(apps, None)
    names = [Player.objects.get(pk=version.player_id).name for version in versions]
    assert names == ["mine v1 (ada)", "mine v1 (bo)", "own v1"]

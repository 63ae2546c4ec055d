import pytest
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext

from club_year.seasons.actions import create_season
from clubs.models import AuditEvent
from tests.support import factories
from tests.support.evening import Evening
from tournaments.entries.attendance import withdraw
from tournaments.entries.changes import replace_player
from tournaments.models.club_year import Season

pytestmark = pytest.mark.django_db


@pytest.fixture
def club():
    return factories.make_club()


@pytest.fixture
def organiser(club):
    return factories.make_user(club=club)


def season_of(*evenings, **rules):
    tournaments = [evening.tournament for evening in evenings]
    rules = {"name": "Winter", "points": [10, 6, 4], "other_points": 1} | rules
    return create_season(None, evenings[0].club, tournaments=tournaments, **rules)


def totals(season):
    rows = factories.api_client().get(f"/api/v1/seasons/{season.pk}/standings/").json()["results"]
    return {row["name"]: row["points"] for row in rows}


def test_each_player_earns_by_place_and_semi_finalists_share_one():
    points = totals(season_of(Evening("knockout", 5).play()))
    assert [points[f"Ann {n}"] for n in range(1, 6)] == [10, 6, 4, 4, 1]
    assert [points[f"Bob {n}"] for n in range(1, 6)] == [10, 6, 4, 4, 1]


def test_the_best_results_count_and_unfinished_tournaments_do_not(club):
    evenings = [Evening("knockout", 2, club).play(choose=choose) for choose in (min, max, min)]
    season = season_of(*evenings, Evening("swiss", 4, club).play(1), best=2)
    assert totals(season) == {"Ann 1": 20, "Bob 1": 20, "Ann 2": 16, "Bob 2": 16}


def test_the_table_follows_a_correction():
    evening = Evening("knockout", 2).play()
    season = season_of(evening)
    assert totals(season)["Ann 2"] == 6
    evening.win(2)
    assert totals(season)["Ann 2"] == 10


def test_all_who_played_for_an_entry_earn_and_no_shows_do_not():
    evening = Evening("round_robin", 4)
    evening.pair()
    withdraw(None, evening.entry(4))
    evening.finish_round()
    evening.play(1)
    replace_player(None, evening.entry(1), evening.club.players.get(name="Bob 1"), "Zoé")
    points = totals(season_of(evening.play()))
    assert (points["Ann 1"], points["Bob 1"], points["Zoé"]) == (10, 10, 10)
    assert "Ann 4" not in points and points["Ann 2"] == 6


def test_a_melee_player_earns_alone():
    evening = Evening("melee", 4).play()
    assert totals(season_of(evening)) == {"Ann 1": 10, "Ann 2": 6, "Ann 3": 6, "Ann 4": 6}


def test_visitors_neither_see_nor_find_hidden_names(client):
    season = season_of(Evening(size=2, club=factories.make_club(name_display="hidden")).play())
    assert "Ann " not in client.get(f"/seasons/{season.pk}/").text + str(totals(season))
    assert not client.get(f"/seasons/{season.pk}/?q=ann").context["page_obj"]
    assert len(client.get(f"/seasons/{season.pk}/?q=player").context["page_obj"]) == 4


def test_more_tournaments_take_no_more_queries(club, client):
    def queries(*formats):
        season = season_of(*(Evening(format, 4, club).play() for format in formats))
        cache.clear()
        with CaptureQueriesContext(connection) as made:
            assert "Ann 4" in client.get(f"/seasons/{season.pk}/").text
        return len(made)

    assert queries("knockout") == queries("knockout", "pools", "melee")


def test_an_organiser_makes_edits_and_deletes_a_season_from_pages(club, organiser, client):
    evening = Evening(size=2, club=club).play()
    client.force_login(organiser, "django.contrib.auth.backends.ModelBackend")
    form = {"name": "Hiver", "points": "9, 5;2", "other_points": 0, "tournaments": [evening.pk]}
    page = client.post(f"/clubs/{club.pk}/seasons/new/", form)["Location"]
    assert "Thursday: place 2, 5 points" in client.get(page).text

    refused = client.post(f"{page}edit/", form | {"points": "9 5 7"})
    assert "Place 3 would get more" in refused.text and 'value="9 5 7"' in refused.text
    assert "“2.5” is not a whole" in client.post(f"{page}edit/", form | {"points": "2.5"}).text
    client.post(f"{page}edit/", form | {"tournaments": []})
    assert "No results yet" in client.get(page).text

    client.post(f"{page}delete/")
    assert not Season.objects.exists() and evening.tournament.is_finished
    verbs = AuditEvent.objects.filter(actor=organiser).order_by("id").values_list("verb", flat=True)
    assert list(verbs) == ["create_season", "update_season", "delete_season"]


def test_the_api_names_the_field_and_saves_nothing(club, organiser):
    api = factories.api_client(organiser)
    bots = Evening(size=0, club=club, kind="bots")
    for field, value in [
        ("tournaments", [Evening(size=0).pk]),
        ("tournaments", [bots.pk]),
        ("tournaments", [10**30]),
        ("points", [1, 2]),
        ("points", []),
        ("other_points", 3),
        ("best", 0),
        ("name", "\u200b"),
    ]:
        response = api.post("/api/v1/seasons/", {"club": club.pk, "name": "A", field: value})
        assert (response.status_code, list(response.json())) == (400, [field])
    assert not Season.objects.exists()


def test_a_patch_changes_only_what_it_names(club, organiser):
    evening = Evening(size=0, club=club)
    path = f"/api/v1/seasons/{season_of(evening).pk}/"
    api = factories.api_client(organiser)
    before = api.get(path).json()
    assert before["tournaments"] == [evening.pk]
    assert list(api.patch(path, {"best": 3, "club": club.pk + 1}).json()) == ["club"]
    assert api.patch(path, {"best": 3, "club": club.pk}).json() == before | {"best": 3}

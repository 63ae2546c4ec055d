from datetime import timedelta

import pytest

from clubs.models import Player
from clubs.throttling import Limit
from tests import evenings, factories


def test_players_are_given_by_name_or_id(api, about, club):
    known = factories.make_player(club, "Hélène Dupré")
    other = factories.make_player(club, "Bo Li")
    entry = api.post(f"{about}entries/", {"players": ["HÉLÈNE  dupré", other.pk]}).json()
    assert [player["id"] for player in entry["players"]] == [known.pk, other.pk]
    assert entry["name"] == "Hélène Dupré & Bo Li"
    assert api.get(f"{about}entries/").json()["results"][-1] == entry
    assert api.get(f"/api/v1/entries/{entry['id']}/").json() == entry


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"players": ["Ana"]}, 400),
        ({"players": ["Ana", "ana"]}, 400),
        ({"players": ["Ana", 10**30]}, 400),
        ({"players": ["Ana", "x" * 101]}, 400),
        ({"players": ["Ana", "A 1"]}, 409),
        ({"players": ["Ana", 12.0]}, 400),
        ({"bots": [1, 1]}, 400),
        ({}, 400),
    ],
)
def test_a_refused_entry_leaves_no_player_behind(api, about, body, status):
    before = Player.objects.count()
    assert api.post(f"{about}entries/", body).status_code == status
    assert Player.objects.count() == before


def test_another_clubs_player_cannot_be_entered_or_named(api, about):
    stranger = factories.make_player(factories.make_club("Other"), "Secret Name")
    refused = api.post(f"{about}entries/", {"players": ["Ana", stranger.pk]})
    assert refused.status_code == 400 and "Secret" not in refused.text


def test_namesakes_must_be_told_apart(api, about, club):
    for _ in range(2):
        factories.make_player(club, "Jean Martin")
    refused = api.post(f"{about}entries/", {"players": ["Ana", "Jean Martin"]})
    assert "Several players" in refused.json()["players"][0]


def test_a_team_that_registered_itself_can_leave_only_before_round_1(club, api):
    tournament = evenings.people_tournament(2, club=club, self_registration=True)
    about, own = (
        f"/api/v1/tournaments/{tournament.pk}/",
        factories.api_client(factories.make_user()),
    )
    early, late = (
        own.post(f"{about}entries/", {"players": names}).json()["id"]
        for names in (["Ana", "Bo"], ["Cy", "Di"])
    )
    assert own.post(f"/api/v1/entries/{early}/withdraw/").json()["withdrawn"]
    api.post(f"{about}rounds/")
    assert own.post(f"/api/v1/entries/{late}/withdraw/").status_code == 403
    assert own.post(f"{about}entries/", {"players": ["Ed", "Flo"]}).status_code == 409


def test_an_outsider_cannot_fill_a_bot_tournament_with_house_bots(club):
    tournament = evenings.bot_tournament([], club=club)
    steady = factories.house("steady").pk
    outsider = factories.api_client(factories.make_user())
    url = f"/api/v1/tournaments/{tournament.pk}/entries/"
    assert outsider.post(url, {"bots": [steady, steady]}).status_code == 403


def test_a_team_that_registered_itself_reads_its_own_link_alone(club):
    tournament = evenings.people_tournament(1, club=club, self_registration=True)
    other, own = tournament.entries.get().pk, factories.api_client(factories.make_user())
    made = own.post(f"/api/v1/tournaments/{tournament.pk}/entries/", {"players": ["Ana", "Bo"]})
    link = f"/api/v1/entries/{made.json()['id']}/link/"
    assert own.get(link).json()["token"] == tournament.entries.exclude(pk=other).get().token
    assert own.post(link).status_code == 403
    assert own.get(f"/api/v1/entries/{other}/link/").status_code == 403


def test_a_former_organiser_has_no_hold_on_the_entries_that_they_typed(club, about):
    former = factories.make_user(club=club)
    api = factories.api_client(former)
    bots = f"/api/v1/tournaments/{evenings.bot_tournament([], club=club).pk}/"
    made = [
        api.post(f"{about}entries/", {"players": ["Ana", "Bo"]}),
        api.post(f"{bots}entries/", {"bots": [factories.house("steady").pk] * 2}),
    ]
    former.memberships.all().delete()
    for entry in made:
        assert api.post(f"/api/v1/entries/{entry.json()['id']}/withdraw/").status_code == 403
        assert api.get(f"/api/v1/entries/{entry.json()['id']}/link/").status_code == 403


def test_registrations_are_limited_and_an_organisers_entries_are_not(club, api, monkeypatch):
    limit = Limit("registrations", 1, timedelta(hours=1))
    monkeypatch.setattr("tournaments.actions.entries.REGISTRATIONS", limit)
    tournament = evenings.people_tournament(0, club=club, self_registration=True)
    url = f"/api/v1/tournaments/{tournament.pk}/entries/"
    own = factories.api_client(factories.make_user())
    assert own.post(url, {"players": ["Ana", "Bo"]}).status_code == 201
    assert own.post(url, {"players": ["Cy", "Di"]}).status_code == 429
    assert api.post(url, {"players": ["Cy", "Di"]}).status_code == 201

"""Entering, changing and importing entries by API."""

from datetime import timedelta

import pytest

from clubs.models import Player
from clubs.throttling import Limit
from tests.support import factories, tournaments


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
    tournament = tournaments.people_tournament(2, club=club, self_registration=True)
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
    tournament = tournaments.bot_tournament([], club=club)
    steady = factories.house("steady").pk
    outsider = factories.api_client(factories.make_user())
    url = f"/api/v1/tournaments/{tournament.pk}/entries/"
    assert outsider.post(url, {"bots": [steady, steady]}).status_code == 403


def test_a_team_that_registered_itself_reads_its_own_link_alone(club):
    tournament = tournaments.people_tournament(1, club=club, self_registration=True)
    other, own = tournament.entries.get().pk, factories.api_client(factories.make_user())
    made = own.post(f"/api/v1/tournaments/{tournament.pk}/entries/", {"players": ["Ana", "Bo"]})
    link = f"/api/v1/entries/{made.json()['id']}/link/"
    assert own.get(link).json()["token"] == tournament.entries.exclude(pk=other).get().token
    assert own.post(link).status_code == 403
    assert own.get(f"/api/v1/entries/{other}/link/").status_code == 403


def test_a_former_organiser_has_no_hold_on_the_entries_that_they_typed(club, about):
    former = factories.make_user(club=club)
    api = factories.api_client(former)
    bots = f"/api/v1/tournaments/{tournaments.bot_tournament([], club=club).pk}/"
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
    monkeypatch.setattr("tournaments.entries.actions.REGISTRATIONS", limit)
    tournament = tournaments.people_tournament(0, club=club, self_registration=True)
    url = f"/api/v1/tournaments/{tournament.pk}/entries/"
    own = factories.api_client(factories.make_user())
    assert own.post(url, {"players": ["Ana", "Bo"]}).status_code == 201
    assert own.post(url, {"players": ["Cy", "Di"]}).status_code == 429
    assert api.post(url, {"players": ["Cy", "Di"]}).status_code == 201


def test_only_a_round_that_the_tournament_has_can_be_skipped(api, club):
    entry = tournaments.people_tournament(8, club=club, planned_rounds=3).entries.first()
    url = f"/api/v1/entries/{entry.pk}/"
    for number in (4, 50):
        assert list(api.patch(url, {"skips": [number]}).json()) == ["skips"]
    assert api.patch(url, {"skips": [3]}).json()["skips"] == [3]


@pytest.mark.parametrize(
    "change", [{"skips": [1]}, {"paid": True}, {"pinned_table": 2}, {"contact": "x"}, {"number": 9}]
)
def test_a_bot_takes_nothing_that_is_for_people(api, club, change):
    tournament = tournaments.bot_tournament(club=club)
    url = f"/api/v1/entries/{tournament.entries.first().pk}/"
    before = api.get(url).json()
    assert api.patch(url, change).json().keys() == change.keys()
    assert api.get(url).json() == before
    new = {"bots": [factories.house("expert").pk] * 2, **change}
    refused = api.post(f"/api/v1/tournaments/{tournament.pk}/entries/", new)
    assert refused.json().keys() == change.keys()


def test_a_player_in_a_melee_has_no_team_name(api, club):
    url = f"/api/v1/tournaments/{tournaments.people_tournament(0, 'melee', club).pk}/entries/"
    assert list(api.post(url, {"players": ["Ana"], "name": "Aces"}).json()) == ["name"]
    entry = api.post(url, {"players": ["Ana"]}).json()
    own = f"/api/v1/entries/{entry['id']}/"
    assert list(api.patch(own, {"name": "Aces"}).json()) == ["name"]
    assert api.patch(own, entry | {"note": "Late"}).json() == entry | {"note": "Late"}


def test_a_preview_names_a_player_who_is_already_entered(api, about):
    url = f"{about}entries/import/preview/"
    warning = api.post(url, {"text": "Ana & Bo\nCy & A 1"}).json()["warning"]
    assert warning == "Row 2: A 1 is already in this tournament."
    assert api.post(url, {"text": "Ana & Bo\nCy & Di"}).json()["warning"] is None


def test_a_visitor_registers_as_on_the_page(club, monkeypatch):
    limit = Limit("registrations", 2, timedelta(hours=1))
    monkeypatch.setattr("tournaments.entries.actions.REGISTRATIONS", limit)
    club.name_display = "initials"
    club.save()
    member, visitor = factories.make_player(club, "Hélène Dupré"), factories.api_client()
    tournament = tournaments.people_tournament(0, club=club, self_registration=True)
    url, team = f"/api/v1/tournaments/{tournament.pk}/entries/", {"players": [member.name, "Bo Li"]}
    assert list(visitor.post(url, team | {"paid": True}).json()) == ["paid"]
    assert visitor.post(url, {"players": [member.pk, "Bo Li"]}).status_code == 400
    made = visitor.post(url, team | {"contact": "06 00"}).json()
    assert member.pk not in [player["id"] for player in made["players"]]
    assert "Dupré" not in str(made) and "contact" not in made
    assert visitor.post(url, {"players": ["Cy", "Di"]}).status_code == 429
    assert visitor.get(made["link"]).status_code == 200
    own = f"/api/v1/entries/{made['id']}/registration/"
    assert visitor.delete(own, headers={"Entry-Token": made["token"]}).status_code == 204


def test_a_visitor_enters_no_bot(club):
    tournament = tournaments.bot_tournament([], club=club, self_registration=True)
    url, bots = f"/api/v1/tournaments/{tournament.pk}/entries/", [factories.house("steady").pk] * 2
    assert factories.api_client().post(url, {"bots": bots}).status_code == 401


def test_a_team_that_registers_itself_cannot_take_another_teams_name(club):
    tournament = tournaments.people_tournament(1, club=club, self_registration=True)
    url, visitor = f"/api/v1/tournaments/{tournament.pk}/entries/", factories.api_client()
    assert list(visitor.post(url, {"players": ["Ana", "Bo"], "name": "team 1"}).json()) == ["name"]
    made = visitor.post(url, {"players": ["Ana", "Bo"], "name": "Aces"}).json()
    own, headers = f"/api/v1/entries/{made['id']}/registration/", {"Entry-Token": made["token"]}
    assert list(visitor.patch(own, {"name": "Team 1"}, headers=headers).json()) == ["name"]

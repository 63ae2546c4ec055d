"""Creating, changing and finishing a tournament by API."""

import pytest

LIST = "/api/v1/tournaments/"


@pytest.fixture
def create(api, club):
    basics = {"club": club.pk, "name": "Cup", "kind": "people", "format": "swiss"}
    return lambda **fields: api.post(LIST, basics | fields)


def test_a_new_tournament_can_be_listed_and_read_by_anyone(create, client):
    made = create(rounds=4, tiebreaks=["buchholz_cut1"])
    assert made.status_code == 201
    body = made.json()
    assert (body["status"], body["rounds"], body["tiebreaks"]) == ("open", 4, ["buchholz_cut1"])
    assert client.get(f"{LIST}{body['id']}/").json() == body
    assert client.get(body["page"]).status_code == 200
    listed = client.get(LIST, {"format": "swiss", "page_size": 1000}).json()
    assert listed == {"count": 1, "next": None, "previous": None, "results": [body]}
    assert client.get(LIST, {"format": "pools"}).json()["count"] == 0


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"club": 999}, "club"),
        ({"name": "\u200b "}, "name"),
        ({"format": "ladder"}, "format"),
        ({"kind": "bots", "format": "melee"}, "format"),
        ({"kind": "bots", "matches_per_pairing": 3}, "matches_per_pairing"),
        ({"target": 10**6}, "target"),
        ({"rounds": 0}, "rounds"),
        ({"format": "melee", "tiebreaks": ["buchholz"]}, "tiebreaks"),
        ({"starts_at": "0001-01-01T00:00:00Z"}, "starts_at"),
    ],
)
def test_bad_input_names_its_field(create, fields, field):
    refused = create(**fields)
    assert (refused.status_code, list(refused.json())) == (400, [field])


def test_a_time_with_no_offset_is_the_clubs(create, client):
    body = create(starts_at="2027-03-28T19:30").json()
    assert body["starts_at"] == "2027-03-28T17:30:00Z"
    assert "19:30" in client.get(body["page"]).text


def test_the_format_is_fixed_once_play_begins(api, about, match):
    assert api.patch(about, {"format": "knockout"}).status_code == 409
    assert api.patch(about, {"name": "Renamed", "rounds": 2}).json()["rounds"] == 2


def test_finishing_names_the_missing_tables_unless_they_are_abandoned(api, about, match):
    refused = api.post(f"{about}finish/")
    assert refused.status_code == 409 and "tables 1, 2" in refused.json()["detail"]
    assert api.post(f"{about}finish/", {"abandon_unplayed": True}).json()["status"] == "finished"
    assert api.post(f"{about}reopen/").json()["status"] == "running"


def test_an_unknown_token_is_refused_even_for_reading(client, db):
    assert client.get(LIST, headers={"Authorization": "Token nope"}).status_code == 401


def test_a_path_that_matches_no_route_gets_json(client, db):
    assert client.get(f"{LIST}-1/").json() == {"detail": "Not found."}


def test_a_form_body_gets_the_same_defaults_as_json(api, club):
    basics = {"club": club.pk, "name": "Cup", "kind": "bots", "format": "swiss"}
    made = api.post(LIST, basics, format="multipart").json()
    assert (made["rated"], made["self_registration"], made["double"]) == (True, True, False)
    assert not api.post(LIST, basics | {"rated": "false"}, format="multipart").json()["rated"]


def test_the_page_is_at_the_address_that_other_devices_can_reach(create, settings):
    settings.SITE_URL = "http://hall.example:8065"
    made = create().json()
    assert made["page"] == f"http://hall.example:8065/tournaments/{made['id']}/"

"""Entering, reporting and confirming results by API."""

import pytest
from rest_framework.test import APIClient

from tournaments.entries.changes import renew_link

DEALS = [[41, 24], [30, 35], [45, 20], [33, 32]]


@pytest.fixture
def url(match):
    return f"/api/v1/matches/{match.pk}/"


def phone_of(match, side):
    entry = match.leg.pairing.places.get(side=side).entry
    return APIClient(headers={"Entry-Token": entry.token})


def test_deals_give_the_result(api, url, tournament, client):
    stored = api.put(f"{url}result/", {"deals": DEALS}).json()
    assert (stored["status"], stored["winner"]) == ("finished", "NS")
    assert (stored["victory_points"], stored["deals"]) == ([5, 1], DEALS)
    listed = client.get("/api/v1/matches/", {"tournament": tournament.pk, "round": 1}).json()
    assert (listed["count"], listed["results"][0]) == (2, stored)
    assert client.get(f"{url}record/").status_code == 409


def test_a_change_needs_the_revision_that_it_replaces(api, url):
    revision = api.put(f"{url}result/", {"victory_points": [5, 3]}).json()["revision"]
    change = {"victory_points": [3, 5]}
    assert api.put(f"{url}result/", change).status_code == 409
    assert api.put(f"{url}result/", change | {"revision": revision}).json()["winner"] == "EW"
    assert api.put(f"{url}result/", change | {"revision": revision}).status_code == 409
    assert api.delete(f"{url}result/?revision={revision}").status_code == 409
    assert api.delete(f"{url}result/?revision={revision + 1}").json()["status"] == "pending"


@pytest.mark.parametrize("body", [{"deals": [[36, 30]]}, {"deals": [[36]]}, {"deals": "36"}, {}])
def test_a_bad_sheet_names_its_field_and_stores_nothing(api, url, body):
    refused = api.put(f"{url}result/", body)
    assert (refused.status_code, list(refused.json())) == (400, ["deals"])
    assert api.get(url).json()["status"] == "pending"


def test_a_report_counts_once_the_other_side_confirms_it(match, url):
    ns, ew = phone_of(match, "NS"), phone_of(match, "EW")
    reported = ns.put(f"{url}result/", {"deals": DEALS}).json()
    assert (reported["status"], reported["winner"]) == ("reported", None)
    assert ns.post(f"{url}confirm/").status_code == 409
    assert ew.get(f"{url}reports/").json()["results"][0]["victory_points"] == [5, 1]
    assert ew.post(f"{url}confirm/").json()["winner"] == "NS"
    assert ew.put(f"{url}result/", {"victory_points": [0, 5], "revision": 1}).status_code == 409


def test_a_disagreement_goes_to_the_organiser(api, match, url):
    phone_of(match, "NS").put(f"{url}result/", {"victory_points": [5, 3]})
    phone_of(match, "EW").put(f"{url}result/", {"victory_points": [3, 5]})
    assert api.post(f"{url}confirm/").json()["code"] == "disputed"
    assert api.post(f"{url}confirm/", {"side": "EW"}).json()["winner"] == "EW"


def test_a_token_opens_its_own_match_until_it_is_renewed(match, url):
    phone, sheet = phone_of(match, "NS"), {"victory_points": [5, 3]}
    assert phone.put(f"/api/v1/matches/{match.pk + 1}/result/", sheet).status_code == 401
    renew_link(None, match.leg.pairing.places.get(side="NS").entry)
    assert phone.put(f"{url}result/", sheet).status_code == 401


@pytest.mark.parametrize("by_organiser", [True, False])
def test_a_report_that_changed_after_it_was_read_is_not_confirmed(api, match, url, by_organiser):
    ns, reader = phone_of(match, "NS"), api if by_organiser else phone_of(match, "EW")
    read = []
    for score in ([3, 5], [5, 3]):
        ns.put(f"{url}result/", {"victory_points": score})
        read += reader.get(f"{url}reports/").json()["results"]
    assert reader.post(f"{url}confirm/", {"report": read[0]}).json()["code"] == "stale"
    assert reader.post(f"{url}confirm/", {"report": read[1]}).json()["winner"] == "NS"

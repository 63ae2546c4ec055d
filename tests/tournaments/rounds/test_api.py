"""Pairing and undoing rounds by API."""

import pytest

from tests.support import tournaments


def ids(tournament):
    return [entry.pk for entry in tournaments.entries_of(tournament)]


def test_a_numbered_request_can_be_repeated(api, about):
    first, again = (api.post(f"{about}rounds/", {"number": 1}) for _ in range(2))
    assert (first.status_code, again.status_code) == (201, 200)
    assert first.json() == again.json() == api.get(f"{about}rounds/1/").json()
    assert first.json()["id"] == first.json()["number"] == 1
    assert (len(first.json()["matches"]), len(first.json()["byes"])) == (2, 1)
    assert api.post(f"{about}rounds/").status_code == 409
    assert api.get(f"{about}rounds/").json()["count"] == 1


def test_given_pairings_are_kept_and_the_rest_are_absent(api, about, tournament):
    a, b, c, d, e = ids(tournament)
    round = api.post(f"{about}rounds/", {"pairings": [[e, a], [None, c]]}).json()
    (match,) = round["matches"]
    assert (match["ns"]["entries"], match["ew"]["entries"]) == ([e], [a])
    assert (round["byes"], round["absent"]) == ([c], [b, d])


def test_a_melee_takes_two_players_a_side(api, club):
    tournament = tournaments.people_tournament(5, "melee", club)
    a, b, c, d, e = ids(tournament)
    url = f"/api/v1/tournaments/{tournament.pk}/rounds/"
    round = api.post(url, {"pairings": [[[a, c], [b, e]], [d, None]]}).json()
    assert round["matches"][0]["ew"]["name"] == "Player 2 & Player 5"


@pytest.mark.parametrize("pairings", [[[0, 0]], [[0, 1], [1, 2]], [[0]], [[None, None]], []])
def test_impossible_pairings_are_refused(api, about, tournament, pairings):
    entries = ids(tournament)
    given = [[None if at is None else entries[at] for at in pair] for pair in pairings]
    refused = api.post(f"{about}rounds/", {"pairings": given})
    assert (refused.status_code, list(refused.json())) == (400, ["pairings"])
    assert api.get(about).json()["status"] == "open"


def test_undoing_round_1_opens_the_tournament_again(api, about, match):
    assert api.delete(f"{about}rounds/1/").status_code == 204
    assert api.get(about).json()["status"] == "open"
    assert api.get("/api/v1/matches/").json()["count"] == 0

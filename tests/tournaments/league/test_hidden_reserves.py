"""A team names a reserve from its link, in a club that hides its names."""

import pytest
from django.urls import reverse

from tests.support.evening import Evening
from tests.support.factories import api_client, make_club, make_player

pytestmark = pytest.mark.django_db
REFUSAL = "That player cannot be your reserve in this match."


@pytest.fixture
def evening():
    evening = Evening("league", 4, make_club(name_display="hidden"))
    evening.pair()
    return evening


def page_of(evening, team):
    return reverse("entry-reserve", args=[evening.entry(team).token, evening.match(team, 1).pk])


def send(evening, team, coming, leaving=None):
    entry = evening.entry(team)
    body = {"leaving": leaving or entry.players[0].pk, "coming": coming}
    route = f"/api/v1/matches/{evening.match(team, 1).pk}/reserve/"
    return api_client().post(route, body, format="json", headers={"Entry-Token": entry.token})


def test_a_team_sees_its_own_players_and_no_other(client, evening):
    page = client.get(page_of(evening, 1)).text
    assert "Ann 1" in page and "Bob 1" in page
    assert not any(f"Ann {team}" in page for team in (2, 3, 4))


def test_a_known_member_is_that_player_and_plays_for_one_team(client, evening):
    known = make_player(evening.club, "Hélène Dupré")
    form = {"leaving": evening.entry(1).players[0].pk, "coming": "hélène dupré"}
    assert "Dupré" not in client.post(page_of(evening, 1), form, follow=True).text
    match = evening.match(1, 1)
    assert known in (*match.ns.players, *match.ew.players)
    assert "Dupré" not in client.get(page_of(evening, 1)).text
    for team in (2, 3, 4):
        form["leaving"] = evening.entry(team).players[0].pk
        page = client.post(page_of(evening, team), form).text
        assert REFUSAL in page and "Dupré" not in page
    assert evening.club.players.count() == 9


def test_every_refusal_is_the_same_and_an_id_finds_only_ones_own(evening):
    for _ in range(2):
        namesake = make_player(evening.club, "Jo Ma")
    answers = [send(evening, 1, name) for name in ("ann 2", "ann 3", "ann 4", "jo ma")]
    assert {(one.status_code, one.text) for one in answers} == {(409, answers[0].text)}
    assert REFUSAL in answers[0].text
    assert send(evening, 1, namesake.pk).status_code == 400

    answer = send(evening, 1, "New Comer")
    assert answer.status_code == 200 and "Comer" not in answer.text
    reserve = evening.club.players.get(name="New Comer")
    assert send(evening, 1, evening.entry(1).players[0].pk, reserve.pk).status_code == 200

"""A seat at a table of friends can be given back, freed or left to a bot, and never in secret."""

import pytest
from django.test import Client

from clubs.models import AuditEvent
from games.online import actions
from tests.support.factories import api_client
from tests.support.online import club_table, full_table, play_on

pytestmark = pytest.mark.django_db


def ask(table, token, route="", **data):
    url, headers = f"/api/v1/tables/{table.pk}/{route}", {"Seat-Token": token}
    if route:
        return api_client().post(f"{url}/", data, headers=headers)
    return api_client().get(url, headers=headers)


def tokens_at(table):
    return dict(table.seats.values_list("seat", "token"))


def verbs():
    return list(AuditEvent.objects.filter(verb__endswith="_seat").values_list("verb", flat=True))


def test_a_guest_whose_phone_died_is_given_the_seat_back(client):
    table = play_on(full_table(), 5)
    tokens, page = tokens_at(table), table.get_absolute_url()
    hand = ask(table, tokens["N"]).json()["hand"]
    assert ask(table, "", "sit", seat="N", name="Ada").status_code == 409
    assert ask(table, "", "free", seat="N").status_code == 401
    assert not ask(table, tokens["E"], "free", seat="N").json()["seats"]["N"]["taken"]
    assert ask(table, tokens["N"]).status_code == 401
    assert ask(table, tokens["E"], "sit", seat="N").json()["code"] == "seated"
    assert client.get(page).context["offered"] == ["N"]
    state = client.post(page, {"sit": "N"}, follow=True).context["state"]
    assert state["hand"] == hand and state["seats"]["N"]["name"] == "Ada"
    assert ask(table, tokens["W"]).json()["seats"]["N"]["handed_over"] == 1
    assert verbs() == ["free_seat"]


def test_a_browser_that_gave_its_seat_up_cannot_take_another(client):
    table = full_table(bots={"W": "steady"})
    page = table.get_absolute_url()
    actions.free_seat(None, table, "W")
    client.get(page)
    client.post(page, {"sit": "W", "name": "Di"})
    client.post(page, {"free": "N"})
    client.post(page, {"free": "W"})
    refused = client.post(page, {"sit": "N"}, follow=True)
    assert "has had another seat" in refused.text and not refused.context["own"]


def test_the_link_to_another_device_shows_nothing_until_it_takes_the_seat_and_works_once():
    table, old, new, third = full_table(), Client(), Client(), Client()
    page = table.get_absolute_url()
    link = old.get(table.seats.get(seat="N").private_path, follow=True).context["seat_link"]
    assert "hand" not in new.get(link, follow=True).context["state"]
    assert "hand" in old.get(page).context["state"]
    assert "hand" in new.post(page, {"sit": "N"}, follow=True).context["state"]
    assert "no longer leads to a seat" in old.get(page).text
    assert not third.get(link, follow=True).context["offered"]
    assert verbs() == ["move_seat"]


@pytest.mark.parametrize("seat", "EW")
def test_a_guest_who_left_and_a_bot_seated_by_mistake_are_removed_before_play(seat):
    table = actions.open_table(None, "someone", bots={"W": "steady"})
    north = actions.sit(None, table, "N", "Ada")
    actions.sit(None, table, "E", "Bo")
    assert ask(table, north.token, "free", seat=seat).json()["seats"][seat] is None
    assert ask(table, "", "sit", seat=seat, name="Eve").status_code == 200


def test_a_bot_plays_at_once_for_a_guest_who_can_come_back():
    table = full_table()
    gone, tokens = table.turn, tokens_at(table)
    other = tokens["N" if gone != "N" else "E"]
    assert ask(table, other, "bots", seat=gone).json()["position"] == 1
    assert ask(table, tokens[gone]).status_code == 401
    ask(table, other, "free", seat=gone)
    assert len(ask(table, "", "sit", seat=gone).json()["hand"]) == 11
    assert play_on(table).is_finished


def test_in_a_match_that_counts_a_seat_stays_its_players():
    table = club_table()
    tokens, north = tokens_at(table), table.seats.get(seat="N").user
    assert ask(table, tokens["E"], "free", seat="N").status_code == 401
    assert ask(table, tokens["S"], "bots", seat="N").status_code == 409
    assert ask(table, tokens["S"], "free", seat="N").status_code == 200
    assert ask(table, "", "sit", seat="N", name="Eve").status_code == 409
    assert actions.sit(north, table, "N").player.user == north

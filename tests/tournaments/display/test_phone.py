"""What a team can do from its phone: register, correct that, keep score and find its way back."""

import pytest
from django.test import Client

from games.scoring.sheets import Sheet
from tests.support import factories, tournaments
from tests.support.factories import Reader
from tournaments.entries.changes import remove_entry, renew_link
from tournaments.results.actions import record_result, report_result
from tournaments.rounds.actions import pair_next_round


@pytest.fixture
def taking(club):
    return tournaments.people_tournament(2, club=club, self_registration=True)


def register(visitor, tournament, **typed):
    typed = {"player1": "Ann", "player2": "Bea", "name": "Owls", **typed}
    return visitor.post("tournament-register", tournament, **typed)


def test_your_table_is_on_every_page_of_that_phone_alone(visitor, taking):
    register(visitor, taking)
    entry, stranger = taking.entries.latest("pk"), Reader()
    assert "sessionid" not in visitor.client.cookies
    pair_next_round(None, taking)
    for page in (("home",), ("tournament", taking), ("ratings",), ("rules",)):
        assert "Your table" in visitor.get(*page) and entry.token not in visitor.html
        assert "Your table" not in stranger.get(*page)
    visitor.get("your-table")
    assert visitor.response.request["PATH_INFO"] == entry.private_path
    assert "Pass this link" in visitor.get("entry-share", entry.token)
    assert f'value="http://testserver{entry.private_path}"' in visitor.html


def test_phones_with_different_links_share_one_cached_page(running):
    tags = set()
    for entry in tournaments.entries_of(running)[:2]:
        phone = Client()
        phone.get(entry.private_path)
        tags.add(phone.get(running.get_absolute_url())["ETag"])
    assert len(tags) == 1


def test_several_links_give_a_choice_and_dead_ones_are_forgotten(visitor, running):
    one, other = tournaments.entries_of(running)[:2]
    visitor.get(one.private_path)
    visitor.get(other.private_path)
    assert "Team 2 Evening Team 1 Evening" in visitor.get("your-table")
    renew_link(None, one)
    renew_link(None, other)
    assert "no private link that still works" in visitor.get("your-table")
    assert not visitor.client.cookies["entry_links"].value


def test_a_dead_link_tells_an_open_page_why(client, taking):
    one, other = tournaments.entries_of(taking)
    polls = [f"{entry.private_path}?entry={entry.pk}" for entry in (one, other)]
    renew_link(None, one)
    remove_entry(None, other)
    assert "This link has been replaced" in client.get(polls[0]).text
    assert "This entry has been removed" in client.get(polls[1]).text
    assert "This link no longer works" in client.get(polls[1] + "9" * 30).text


@pytest.mark.parametrize("is_new", [False, True])
def test_registering_asks_did_you_mean(visitor, taking, is_new):
    chloe = factories.make_player(taking.club, "Chloé Valet")
    assert "Did you mean" in register(visitor, taking, player1="chloe valet")
    assert taking.entries.count() == 2
    meant = "new" if is_new else chloe.pk
    text = register(visitor, taking, player1="chloe valet", player1_meant=f"{meant} chloe valet")
    assert ("chloe valet & Bea" if is_new else "Chloé Valet & Bea") in text


def test_where_names_are_hidden_the_organiser_is_asked_instead(visitor, organiser, taking):
    taking.club.name_display = "hidden"
    taking.club.save()
    factories.make_player(taking.club, "Chloé Valet")
    assert "Chloé" not in register(visitor, taking, player1="chloe valet", player2="A 1")
    text = organiser.get("tournament-desk", taking)
    assert "chloe valet is a new player, and may be the club’s Chloé Valet" in text
    assert "A 1 may be A 1, who is already entered" in text


@pytest.mark.parametrize("name_display", ["full", "hidden"])
def test_a_team_edits_and_cancels_until_the_start(visitor, taking, name_display):
    taking.club.name_display = name_display
    taking.club.save()
    register(visitor, taking)
    entry = taking.entries.latest("pk")
    assert "You are already registered" in register(visitor, taking, name="Kites")
    typed = {"player1": "Cyd", "player2": "ann", "name": "Kites"}
    assert "Kites Ann & Cyd" in visitor.post("registration-edit", entry.token, **typed)
    assert taking.club.players.filter(key="ann").count() == 1
    assert "is cancelled" in visitor.post("registration-cancel", entry.token)
    assert taking.entries.count() == 2 and not visitor.client.cookies["entry_links"].value
    pair_next_round(None, taking)
    token = taking.entries.first().token
    assert "Registration is closed" in visitor.post("registration-cancel", token)
    assert "Registration is closed" in visitor.post("registration-edit", token, **typed)


def test_the_api_takes_the_entrys_own_token_only(taking):
    one, other = tournaments.entries_of(taking)
    api, url = factories.api_client(), f"/api/v1/entries/{one.pk}/registration/"
    assert api.delete(url, headers={"Entry-Token": other.token}).status_code == 401
    own = {"Entry-Token": one.token}
    assert api.patch(url, {"name": "Owls"}, format="json", headers=own).json()["name"] == "Owls"
    assert api.patch(url, {"players": ["Al"]}, format="json", headers=own).status_code == 400
    assert api.delete(url, headers=own).status_code == 204


def test_a_sheet_is_kept_without_javascript_until_it_is_sent(visitor, running, match):
    page = "entry-report", tournaments.entries_of(running)[0].token, match
    visitor.post(*page, ns1=36, ew2=41, add_up="")
    visitor.get(*page)
    form = visitor.response.context["form"]
    assert (form["ns1"].value(), form["ew2"].value(), form.rows()[1].total) == (36, 41, (1, 2))
    visitor.post(*page, ns=5, ew=3)
    assert not visitor.client.cookies["sheet"].value


def test_that_is_wrong_starts_from_their_report(visitor, running, match):
    ours, theirs = tournaments.entries_of(running)[:2]
    report_result(None, match, theirs, Sheet(deals=((45, 20),), time_called=True))
    visitor.get("entry-report", ours.token, match)
    assert visitor.response.context["form"]["ns1"].value() == 45


@pytest.mark.parametrize("ticked", [{}, {"time_called": "on"}])
def test_a_level_result_can_be_changed_to_one_that_is_not(organiser, match, ticked):
    record_result(None, match, Sheet(victory_points=(2, 2), time_called=True, winner="NS"))
    text = organiser.post("match-score", match, ns=3, ew=5, winner="NS", revision=1, **ticked)
    assert "Team 2 beat Team 1 by 5 to 3." in text


def test_a_final_typed_over_deals_offers_to_drop_them(organiser, match):
    typed = {"ns": 3, "ew": 5, "ns1": 45, "ns2": 45, "ns3": 45}
    assert "Drop the deals and keep 3–5" in organiser.post("match-score", match, **typed)
    assert "by 5 to 3" in organiser.post("match-score", match, **typed, drop_deals="yes")
    assert not match.logs.exists()

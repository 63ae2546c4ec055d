"""The pages that create, change and delete a tournament."""

from datetime import UTC, datetime

import pytest

from tests.support import tournaments
from tournaments.models import Tournament

OPTIONS = {"name": "Friday", "format": "swiss", "target": 5, "qualifiers": 2, "seeding": "rating"}


@pytest.mark.parametrize(("day", "utc_hour"), [(27, 18), (28, 17)])
def test_the_time_is_the_clubs_on_both_sides_of_a_clock_change(organiser, club, day, utc_hour):
    text = organiser.post("tournament-new", club, **OPTIONS, starts_at=f"2027-03-{day}T19:30")
    tournament = Tournament.objects.get()
    assert tournament.starts_at == datetime(2027, 3, day, utc_hour, 30, tzinfo=UTC)
    assert "19:30" in text
    organiser.get("tournament-settings", tournament)
    assert organiser.hidden("starts_at") == [f"2027-03-{day}T19:30"]


@pytest.mark.parametrize(
    ("wrong", "reason"),
    [
        ({"starts_at": "2027-03-28T02:30"}, "The clocks go forward"),
        ({"starts_at": "0001-01-01T00:00"}, "Check the year"),
        ({"starts_at": "tonight"}, "Give a date and a time"),
        ({"target": 0}, "Give a number from 1 to 25"),
        ({"format": "melee", "own_order": "on", "tiebreak1": "buchholz"}, "does not apply"),
        ({"own_order": "on", "tiebreak1": "buchholz", "tiebreak3": "buchholz"}, "already in"),
    ],
)
def test_a_refusal_keeps_the_form(organiser, club, wrong, reason):
    assert reason in organiser.post("tournament-new", club, **OPTIONS | wrong)
    assert organiser.hidden("name") == ["Friday"]
    assert not Tournament.objects.exists()


def test_a_round_robin_keeps_the_rounds_that_were_typed(organiser, club):
    organiser.post("tournament-new", club, **OPTIONS | {"format": "round_robin"}, planned_rounds=2)
    assert Tournament.objects.get().planned_rounds == 2


def test_a_bot_tournament(organiser, club):
    url = f"/clubs/{club.pk}/tournaments/new/?kind=bots"
    assert "Mêlée" not in organiser.get(url, kind="bots")
    assert "Give an even number" in organiser.post(url, **OPTIONS, matches_per_pairing=3)
    organiser.post(url, **OPTIONS, matches_per_pairing=4)
    assert Tournament.objects.filter(kind="bots", matches_per_pairing=4).exists()


def test_tiebreaks_and_rounds_change_during_play(organiser, running):
    order = {"own_order": "on", "tiebreak1": "point_difference", "tiebreak4": "buchholz"}
    text = organiser.post("tournament-settings", running, name="Late", planned_rounds=4, **order)
    running.refresh_from_db()
    assert running.tiebreaks == ["point_difference", "buchholz"]
    assert "Round 1 of 4" in text


def test_deleting_says_what_goes(organiser, club):
    tournament = tournaments.people_tournament(4, club=club)
    tournaments.play_round(tournament)
    assert "4 entries 1 round 2 results" in organiser.get("tournament-delete", tournament)
    organiser.post("tournament-delete", tournament)
    assert not Tournament.objects.exists()


def test_a_starting_point_fills_the_form_and_the_settings_keep_it(organiser, club):
    organiser.get(f"/clubs/{club.pk}/tournaments/new/", start="concours")
    assert organiser.hidden("deals_per_match") == ["8"]
    desk = {"deals_per_match": 8, "ranking": "points", "fee": "7,5", "description": "A\r\nB"}
    organiser.post("tournament-new", club, **OPTIONS, **desk)
    tournament = Tournament.objects.get()
    organiser.post("tournament-settings", tournament, **OPTIONS | desk | {"name": "Sunday"})
    tournament.refresh_from_db()
    assert (tournament.name, tournament.fee, tournament.currency) == ("Sunday", 7.5, "€")
    assert (tournament.description, tournament.tiebreaks[0]) == ("A\nB", "wins")
    assert club.events.get(verb="update_tournament").after.keys() == {"tournament", "name"}

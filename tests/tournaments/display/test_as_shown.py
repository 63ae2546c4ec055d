"""Times, names and notes as a visitor sees them."""

import pytest
from django.urls import reverse
from django.utils.html import escape

from club_year.seasons.actions import create_season
from tests.support import factories
from tests.support.evening import Evening

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    "starts_at", ["2027-03-28T19:30:00+02:00", "2027-10-31T18:30:00Z", "2027-03-28T19:30:00"]
)
def test_half_past_seven_on_the_day_that_the_clocks_change(starts_at, client):
    club = factories.make_club(time_zone="Europe/Paris")
    body = {"club": club.pk, "name": "A", "kind": "people", "format": "swiss"}
    api = factories.api_client(factories.make_user(club=club))
    made = api.post("/api/v1/tournaments/", body | {"starts_at": starts_at}).json()
    for page in (made["page"], club.get_absolute_url()):
        assert "19:30" in client.get(page, HTTP_ACCEPT_LANGUAGE="fr").text


@pytest.mark.parametrize("format", ["swiss", "round_robin", "knockout"])
def test_names_are_shown_and_printed_as_typed(format, client):
    names = ["<b>Atout</b>", "=1+1", "山田・佐藤", 'L\'as & "cœur"']
    evening = Evening(format, 0)
    for number, name in enumerate(names):
        evening.enter(name, f"Bob {number}", name=name)
    season = create_season(None, evening.club, name="A", tournaments=[evening.play().tournament])
    for page in (
        reverse("tournament", args=[evening.pk]),
        reverse("print-standings", args=[evening.pk]),
        reverse("print-pairings", args=[evening.pk, 1]),
        reverse("season", args=[season.pk]),
    ):
        text = client.get(page).text
        assert all(escape(name) in text for name in names) and names[0] not in text, page


@pytest.mark.parametrize(("tiebreaks", "says_so"), [(["point_difference"], True), ([], False)])
def test_the_standings_say_when_a_match_has_no_points(tiebreaks, says_so, client):
    page = Evening(size=2, tiebreaks=tiebreaks).play().tournament.get_absolute_url()
    assert ("victory points only" in client.get(page).text) == says_so

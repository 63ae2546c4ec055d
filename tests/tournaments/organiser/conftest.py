import html
import re

import pytest
from django.test import Client
from django.urls import reverse

from tests import evenings, factories
from tournaments.actions.rounds import pair_next_round


class Reader:
    """Asks for pages by name, follows redirects, and gives back what a person would read."""

    def __init__(self, user=None):
        self.client = Client()
        if user:
            self.client.force_login(user, "django.contrib.auth.backends.ModelBackend")

    def get(self, page, /, *args, **query):
        return self._read(self.client.get(self._url(page, args), query, follow=True))

    def post(self, page, /, *args, **data):
        return self._read(self.client.post(self._url(page, args), data, follow=True))

    def hidden(self, name):
        """The values of the last page's inputs of that name."""
        return [
            html.unescape(v) for v in re.findall(rf'name="{name}"\s+value="([^"]*)"', self.html)
        ]

    def _url(self, page, args):
        return page if "/" in page else reverse(page, args=[getattr(a, "pk", a) for a in args])

    def _read(self, response):
        assert response.status_code in (200, 429), response.status_code
        self.response, self.html = response, response.content.decode()
        return " ".join(html.unescape(re.sub("<[^>]*>", " ", self.html)).split())


@pytest.fixture
def club(db):
    return factories.make_club(time_zone="Europe/Paris")


@pytest.fixture
def organiser(club):
    return Reader(factories.make_user(club=club))


@pytest.fixture
def visitor(db):
    return Reader()


@pytest.fixture
def running(club):
    """A Swiss in round 1: Team 1 against Team 2, Team 3 against Team 4, and Team 5 has the bye."""
    tournament = evenings.people_tournament(5, club=club, planned_rounds=3)
    a, b, c, d, e = ((entry.pk,) for entry in evenings.entries_of(tournament))
    pair_next_round(None, tournament, [(a, b), (c, d), (e, ())])
    return tournament


@pytest.fixture
def match(running):
    return evenings.unplayed(running)[0]

import pytest

from tests.support import factories, tournaments
from tests.support.factories import Reader
from tests.support.seeds import fixed_seeds  # noqa: F401
from tournaments.rounds.actions import pair_next_round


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
def api(club):
    return factories.api_client(factories.make_user(club=club))


@pytest.fixture
def tournament(club):
    return tournaments.people_tournament(5, club=club, planned_rounds=3)


@pytest.fixture
def about(tournament):
    return f"/api/v1/tournaments/{tournament.pk}/"


@pytest.fixture
def running(tournament):
    """A Swiss in round 1: Team 1 against Team 2, Team 3 against Team 4, and Team 5 has the bye."""
    a, b, c, d, e = ((entry.pk,) for entry in tournaments.entries_of(tournament))
    pair_next_round(None, tournament, [(a, b), (c, d), (e, ())])
    return tournament


@pytest.fixture
def match(running):
    return tournaments.unplayed(running)[0]

import pytest

from tests.support import factories, tournaments
from tournaments.rounds.actions import pair_next_round


@pytest.fixture
def club(db):
    return factories.make_club(time_zone="Europe/Paris")


@pytest.fixture
def api(club):
    return factories.api_client(factories.make_user(club=club))


@pytest.fixture
def tournament(club):
    return tournaments.people_tournament(5, club=club)


@pytest.fixture
def about(tournament):
    return f"/api/v1/tournaments/{tournament.pk}/"


@pytest.fixture
def match(tournament):
    pair_next_round(None, tournament)
    return tournaments.unplayed(tournament)[0]

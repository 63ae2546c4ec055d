import pytest

from club_year.people.actions import merge_players
from clubs.models import Club
from tests.support.factories import api_client, make_club, make_team, make_user
from tests.support.tournaments import people_tournament, play_out, play_round
from tournaments.setup.actions import delete_tournament

pytestmark = pytest.mark.django_db


def test_tournaments_in_progress_come_first(client):
    club = make_club()
    running, open_, finished = (people_tournament(club=club) for _ in range(3))
    play_round(running)
    play_out(finished)
    assert list(client.get(f"/clubs/{club.pk}/").context["page_obj"]) == [running, open_, finished]


def test_a_club_is_deleted_only_once_it_holds_no_tournament():
    tournament = people_tournament()
    club = tournament.club
    play_round(tournament)
    merge_players(None, *make_team(club).players)
    api, url = api_client(make_user(club=club)), f"/api/v1/clubs/{club.pk}/"
    assert api.delete(url).status_code == 409
    delete_tournament(None, tournament)
    assert api.delete(url).status_code == 204
    assert not Club.objects.exists()

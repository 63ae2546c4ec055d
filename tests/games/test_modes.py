import pytest
from django.db import IntegrityError

from games.models import Match, Mode
from tests.support import tournaments
from tournaments.rounds.actions import pair_next_round


@pytest.mark.parametrize("kind, mode", [("people", Mode.TABLE), ("bots", Mode.AUTOMATIC)])
def test_a_match_made_without_a_mode_has_the_usual_one_of_its_kind(kind, mode):
    assert Match(kind=kind).mode == mode


def test_people_online_are_dealt_by_the_site_and_can_still_report():
    match = Match(kind="people", mode=Mode.ONLINE)
    assert match.site_deals and match.takes_sheets and Mode.ONLINE.is_rated_in_club


@pytest.mark.django_db
def test_a_match_of_people_cannot_be_left_to_the_workers():
    tournament = tournaments.people_tournament(2)
    pair_next_round(None, tournament)
    with pytest.raises(IntegrityError):
        Match.objects.update(mode=Mode.AUTOMATIC)

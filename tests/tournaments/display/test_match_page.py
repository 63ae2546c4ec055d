import pytest

from engine import Forfeit, Strategy
from games.scoring.sheets import Sheet
from tests.support import factories
from tests.support.uploads import played_bot_match

pytestmark = pytest.mark.django_db


def test_a_peoples_match_shows_its_sheet_and_respects_privacy(client):
    club = factories.make_club(name_display="initials")
    teams = factories.make_team(club, "Ada Martin", "Bo Li"), factories.make_team(club)
    match = factories.make_people_match(*teams, Sheet(deals=((41, 24), (30, 35)), time_called=True))
    page = client.get(match.get_absolute_url()).text
    assert "A. M. &amp; B. L." in page and "Martin" not in page
    assert "2 – 0" in page and "2 – 1" in page and "when time was called" in page


def test_cards_stay_hidden_while_the_other_leg_is_unplayed(client):
    match = played_bot_match(seed="shared cards")
    other_leg = factories.queue_bot_match(seed="shared cards")
    page = client.get(match.get_absolute_url()).text
    assert "stay hidden" in page and "of spades" not in page and '"hands"' not in page
    other_leg.delete()
    page = client.get(match.get_absolute_url()).text
    assert "ace of spades" in page and '"hands"' in page


def test_a_forfeit_shows_the_cards_so_far_but_not_the_bots_output(client):
    class Quitter(Strategy):
        def choose(self, view):
            if len(view.tricks) == 2:
                raise Forfeit(view.seat, "crash", "private traceback")
            return view.legal[0]

    page = client.get(played_bot_match(E=Quitter()).get_absolute_url()).text
    assert "The bot at East forfeited" in page and "Cut short" in page
    assert page.count("won the trick") == 2 + 2  # the legend says it twice
    assert "private traceback" not in page

import pytest

from clubs.privacy import FULL_NAMES
from games.online.cards import match_of
from games.online.seats import seats_of
from games.online.state import table_state
from tests.support.online import full_table, play_on

pytestmark = pytest.mark.django_db


def test_recent_tricks_carry_the_points_before_them_across_the_end_of_a_deal():
    table = full_table(target=20)
    for position in range(1, 64):
        play_on(table, 1)
        deals = match_of(table).deals
        recent = table_state(table, seats_of(table), None, FULL_NAMES)["recent"]
        assert [trick["position"] for trick in recent] == list(range(0, position + 1, 4))[-4:]
        for trick in recent:
            deal, card = divmod(trick["position"], 48)
            earlier = deals[deal].tricks[: card // 4]
            assert trick["cards"] == list(deals[deal].plays[card : card + 4])
            for side in ("NS", "EW"):
                assert trick["before"][side] == sum(each.points[side] for each in earlier)

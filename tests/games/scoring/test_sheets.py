import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.errors import Invalid
from engine import SEATS, house_bot, play_match
from games.scoring.sheets import Sheet, complete

WIN, DOUBLE, LOSS = (36, 29), (41, 24), (30, 35)


@pytest.mark.parametrize(
    ("sheet", "victory_points", "winner"),
    [
        (Sheet(deals=(DOUBLE, DOUBLE, WIN)), (5, 0), "NS"),
        (Sheet(deals=((40, 25), (33, 32), (32, 33), DOUBLE, DOUBLE)), (6, 1), "NS"),
        (Sheet(victory_points=(4, 6)), (4, 6), "EW"),
        (Sheet(deals=(LOSS,), time_called=True), (0, 1), "EW"),
        (Sheet(deals=(WIN, LOSS), time_called=True), (1, 1), "NS"),
        (Sheet(deals=(WIN, (29, 36)), time_called=True, winner="EW"), (1, 1), "EW"),
        (Sheet(victory_points=(3, 3), time_called=True, winner="NS"), (3, 3), "NS"),
        (Sheet(forfeit="NS"), None, "EW"),
        (Sheet(forfeit="both"), None, ""),
    ],
)
def test_the_score_and_the_winner_follow(sheet, victory_points, winner):
    done = complete(sheet, 5)
    assert (done.victory_points, done.winner) == (victory_points, winner)
    assert complete(Sheet.from_json(done.to_json()), 5) == done


@pytest.mark.parametrize(
    ("sheet", "field", "words"),
    [
        (Sheet(deals=(WIN, (36, 30))), "deals", "Deal 2: 36 and 30 add up to 66"),
        (Sheet(deals=((63, 2),)), "deals", "Deal 1: 63 to 2 is impossible"),
        (Sheet(deals=((3, 62),)), "deals", "Deal 1: 3 to 62 is impossible"),
        (Sheet(deals=(DOUBLE, DOUBLE, WIN, WIN)), "deals", "Deal 4: the match was already won"),
        (Sheet(deals=(WIN,)), "deals", "time was called"),
        (Sheet(deals=(DOUBLE,) * 3, victory_points=(5, 0)), "victory_points", "6 to 0"),
        (Sheet(victory_points=(7, 3)), "victory_points", "ends on 5 or 6"),
        (Sheet(victory_points=(5, 5)), "victory_points", "only one side"),
        (Sheet(victory_points=(5, -1)), "victory_points", "negative"),
        (Sheet(victory_points=(3, 3), time_called=True), "winner", "one more deal"),
        (Sheet(victory_points=(5, 3), winner="EW"), "winner", "does not match"),
        (Sheet(deals=(WIN, LOSS), time_called=True, winner="EW"), "winner", "does not match"),
        (Sheet(forfeit="NS", victory_points=(0, 5)), "forfeit", "no score"),
        (Sheet(forfeit="N"), "forfeit", "NS, EW or both"),
        (Sheet(time_called=True), "deals", "Give the deals"),
    ],
)
def test_an_impossible_sheet_is_refused_with_its_reason(sheet, field, words):
    with pytest.raises(Invalid, match=words) as refusal:
        complete(sheet, 5)
    assert refusal.value.field == field


@given(st.text(min_size=1, max_size=8), st.integers(1, 7))
def test_a_sheet_agrees_with_the_engine(seed, target):
    record = play_match({seat: house_bot("random") for seat in SEATS}, seed, target)
    deals = tuple((deal.points["NS"], deal.points["EW"]) for deal in record.deals)
    sheet = complete(Sheet(deals), target)
    assert sheet.winner == record.winner
    assert sheet.victory_points == (record.victory_points["NS"], record.victory_points["EW"])
    assert sheet.agrees_with(complete(Sheet(victory_points=sheet.victory_points), target))

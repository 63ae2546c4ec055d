import pytest

from common.errors import Invalid
from games.scoring.sheets import Sheet, complete, complete_fixed
from games.scoring.wording import Result

LEVEL = ((40, 25), (25, 40))


@pytest.mark.parametrize(
    ("sheet", "can_draw", "winner", "words"),
    [
        (Sheet(totals=(70, 60)), True, "NS", "A beat B by 70 to 60."),
        (Sheet(((33, 32), (20, 45))), True, "EW", "B beat A by 77 to 53."),
        (Sheet(totals=(8, 122)), False, "EW", "B beat A by 122 to 8."),
        (Sheet(LEVEL), True, "", "A and B drew, with 65 points each."),
        (Sheet((*LEVEL, (30, 35))), False, "EW", "B beat A in the extra deal: 100 to 95."),
        (Sheet(totals=(126, 69)), False, "NS", "A beat B in the extra deal: 126 to 69."),
        (Sheet(LEVEL, winner="NS"), False, "NS", "A beat B in the extra deal: 65 to 65."),
        (Sheet(forfeit="NS"), True, "EW", "B won: A forfeited."),
    ],
)
def test_more_points_win(sheet, can_draw, winner, words):
    done = complete_fixed(sheet, 2, can_draw=can_draw)
    assert (done.winner, Result.of_sheet(done).sentence("A", "B")) == (winner, words)
    assert complete_fixed(Sheet.from_json(done.to_json()), 2, can_draw=can_draw) == done


@pytest.mark.parametrize(
    ("sheet", "can_draw", "words"),
    [
        (Sheet(), True, "Give the total points"),
        (Sheet(totals=(70, 61)), True, "add up to 131, not 130"),
        (Sheet(totals=(123, 7)), True, "A side scores 8 to 122"),
        (Sheet(totals=(140, -10)), True, "A side scores 8 to 122"),
        (Sheet(totals=(100, 95)), True, "add up to 195, not 130"),
        (Sheet(totals=(127, 68)), False, "a side has 69 to 126"),
        (Sheet(totals=(65, 65)), False, "Play one more deal"),
        (Sheet(totals=(65, 65), winner="NS"), True, "does not match"),
        (Sheet(LEVEL[:1]), True, "has 2 deals, and the sheet has 1"),
        (Sheet((*LEVEL, (30, 35))), True, "has 2 deals, and the sheet has 3"),
        (Sheet(((40, 25),) * 3), False, "has 2 deals, and the sheet has 3"),
        (Sheet(((40, 25), (62, 3))), True, "Deal 2: 62 to 3 is impossible"),
        (Sheet(LEVEL, totals=(70, 60)), True, "The deals add up to 65 to 65"),
        (Sheet(victory_points=(5, 3)), True, "not victory points"),
        (Sheet(totals=(70, 60), forfeit="NS"), True, "A forfeit has no score"),
    ],
)
def test_an_impossible_sheet_is_refused(sheet, can_draw, words):
    with pytest.raises(Invalid, match=words):
        complete_fixed(sheet, 2, can_draw=can_draw)


def test_a_match_to_a_target_takes_no_totals():
    with pytest.raises(Invalid, match="played to a target"):
        complete(Sheet(totals=(70, 60)), 5)

"""Results that were wrong, disputed or impossible."""

import pytest

from common.errors import Conflict, Invalid
from games.scoring.sheets import Sheet
from ratings.rankings.lookup import team_ratings
from ratings.recompute.updating import update_stale_pools
from tests.support.evening import Evening
from tournaments.entries.attendance import withdraw
from tournaments.results.actions import clear_result, confirm_result, report_result, reports_of

pytestmark = pytest.mark.django_db


def ratings(evening):
    while update_stale_pools():
        pass
    teams = [evening.entry(number + 1).team for number in range(len(evening.ids))]
    by_team = team_ratings(teams)
    return [by_team[team.pk] for team in teams]


def clear(evening, number, round):
    match = evening.match(number, round)
    clear_result(None, match, match.revision)


@pytest.mark.parametrize("format", ["swiss", "round_robin", "pools"])
def test_round_1_is_corrected_during_round_3(format):
    evening = Evening(format, 8).play(2)
    evening.pair()
    pairings, before = [evening.tables(number) for number in (1, 2, 3)], ratings(evening)
    loser = pairings[0][0][1]
    evening.win(loser, round=1)
    assert evening.rows[1].score == 1
    assert [evening.tables(number) for number in (1, 2, 3)] == pairings
    after = ratings(evening)
    assert after[0] < before[0] and after[loser - 1] > before[loser - 1]


def test_a_result_is_corrected_after_the_end():
    evening = Evening("round_robin", 3).play()
    evening.win(2, round=2)
    assert evening.tournament.is_finished and evening.ranks == [2, 1, 3]
    clear(evening, 2, 2)
    assert not evening.tournament.is_finished


def test_a_knockout_correction_changes_the_unplayed_matches_that_follow():
    evening = Evening("knockout", 4, third_place=True).play(1)
    assert evening.pair() == [(1, 2), (4, 3)]
    evening.win(4, round=1)
    assert evening.tables() == [(4, 2), (1, 3)]
    assert evening.match(4).ns == evening.entry(4).team


@pytest.mark.parametrize(("played", "table"), [(1, 1), (4, 2)])
def test_a_knockout_correction_names_the_result_to_clear_first(played, table):
    evening = Evening("knockout", 4, third_place=True).play(1)
    evening.pair()
    evening.win(played)
    with pytest.raises(Conflict, match=f"round 2, table {table}"):
        evening.win(4, round=1)
    assert evening.match(1, 1).winner == "NS"
    evening.win(1, round=1, against=0)  # the same winner changes nothing further on
    clear(evening, played, 2)
    evening.win(4, round=1)
    assert evening.tables() == [(4, 2), (1, 3)]


def test_a_correction_passes_through_byes_and_walkovers():
    evening = Evening("knockout", 8).play(1)
    withdraw(None, evening.entry(4))
    evening.play(1)
    assert evening.pair() == [(1, 2)]
    evening.win(8, round=1)
    assert evening.tables(3) == [(8, 2)]


def test_clearing_the_match_of_a_team_that_has_left_takes_its_opponent_back():
    evening = Evening("knockout", 4).play(1)
    withdraw(None, evening.entry(4))
    evening.play()
    with pytest.raises(Conflict, match="round 2, table 1"):
        clear(evening, 4, 1)
    clear(evening, 1, 2)
    clear(evening, 4, 1)
    assert evening.tables(2) == []


def test_a_double_forfeit_in_a_knockout_can_be_corrected():
    evening = Evening("knockout", 4)
    evening.pair()
    evening.record(1, forfeit="both")
    evening.win(2)
    evening.win(4)
    assert evening.pair() == [(4, 2)]


def test_a_pool_correction_redraws_the_unplayed_matches_of_the_bracket():
    evening = Evening("pools", 6).play(3)
    assert evening.pair() == [(1, 3), (2, 4)]
    evening.win(5, round=1)  # 4 against 5, for second place in the first pool
    assert evening.tables() == [(1, 3), (2, 5)]
    evening.win(1)
    evening.win(4, round=1)
    assert evening.tables() == [(1, 3), (2, 4)] and evening.match(1).is_finished
    evening.win(2)
    with pytest.raises(Conflict, match="round 4, table 2"):
        evening.win(5, round=1)
    clear(evening, 2, 4)
    evening.win(5, round=1)
    assert evening.tables() == [(1, 3), (2, 5)]


def test_two_reports_that_differ_count_for_nothing():
    evening = Evening()
    evening.pair()
    for number, score in ((1, (5, 2)), (3, (2, 5))):
        report_result(None, evening.match(1), evening.entry(number), Sheet(victory_points=score))
    assert evening.scores == [0, 0, 0, 0]
    assert [s.victory_points for s in reports_of(evening.match(1)).values()] == [(5, 2), (2, 5)]
    with pytest.raises(Conflict, match="disagree"):
        confirm_result(None, evening.match(1))
    confirm_result(None, evening.match(1), "EW")
    assert evening.scores == [0, 0, 1, 0]


def test_three_level_teams_that_each_beat_one_go_to_the_next_tiebreak():
    evening = Evening("round_robin", 3)
    for winner, against in ((2, 0), (1, 4), (3, 3)):
        evening.pair()
        evening.win(winner, against=against)
    assert evening.scores == [1, 1, 1] and evening.ranks == [2, 1, 3]
    assert {row.placed_by for row in evening.rows.values()} == {"victory_point_difference"}


def test_victory_points_alone_add_nothing_to_the_point_difference():
    evening = Evening()
    evening.pair()
    evening.record(1, deals=((45, 20),) * 3)
    evening.win(2)
    rows = [evening.rows[1], evening.rows[2]]
    assert [(r.tiebreaks["point_difference"], r.without_points) for r in rows] == [(75, 0), (0, 1)]


@pytest.mark.parametrize(
    ("sheet", "reason"),
    [
        ({"deals": ((40, 25), (36, 30))}, "Deal 2: 36 and 30 add up to 66"),
        ({"deals": ((63, 2),)}, "Deal 1: 63 to 2 is impossible"),
        ({"deals": ((45, 20),) * 4}, "Deal 4: the match was already won"),
        ({"victory_points": (7, 3)}, "ends on 5 or 6"),
        ({"victory_points": (5, 5)}, "only one side"),
    ],
)
def test_an_impossible_sheet_is_refused_from_organiser_and_player(sheet, reason):
    evening = Evening(size=2)
    evening.pair()
    with pytest.raises(Invalid, match=reason):
        evening.record(1, **sheet)
    with pytest.raises(Invalid, match=reason):
        report_result(None, evening.match(1), evening.entry(1), Sheet(**sheet))
    assert evening.match(1).status == "pending"

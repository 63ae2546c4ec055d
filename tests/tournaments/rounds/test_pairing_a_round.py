"""What goes wrong when the next round is asked for."""

from itertools import combinations
from random import Random

import pytest

from common.errors import Conflict, Invalid
from games.scoring.sheets import Sheet
from tests.support.evening import Evening
from tournaments.entries.changes import update_entry
from tournaments.history.progress import matches_of
from tournaments.results.actions import report_result
from tournaments.rounds.actions import undo_round
from tournaments.rounds.seating import swap_entries
from tournaments.setup.actions import update_tournament

pytestmark = pytest.mark.django_db

FORMATS = ("round_robin", "swiss", "knockout", "pools", "melee")


def met(evening):
    rounds = range(1, evening.history.last_round + 1)
    return sorted(tuple(sorted(table)) for number in rounds for table in evening.tables(number))


def test_the_last_two_are_not_left_a_rematch():
    evening = Evening(size=6, planned_rounds=3)
    for given in ([(1, 3), (2, 4), (5, 6)], [(1, 5), (2, 6), (3, 4)]):
        evening.pair(*given)
        evening.finish_round()
    evening.pair()
    assert len(set(met(evening))) == 9


@pytest.mark.parametrize(("size", "seed"), [(6, 0), (6, 1), (6, 2), (5, 0)])
def test_six_teams_play_five_rounds_without_a_rematch(size, seed):
    evening = Evening(size=size, planned_rounds=5).play(choose=Random(seed).choice)
    assert met(evening) == list(combinations(range(1, size + 1), 2))


def test_more_rounds_than_opponents_is_said_before_round_1():
    evening = Evening(size=4, planned_rounds=4)
    with pytest.raises(Conflict, match="round robin"):
        evening.pair()
    assert evening.tournament.is_open


def test_an_unavoidable_rematch_waits_for_the_organiser():
    evening = Evening(size=2).play()
    update_tournament(None, evening.tournament, planned_rounds=2)
    with pytest.raises(Conflict, match="Ann 1 & Bob 1 – Ann 2 & Bob 2"):
        evening.pair()
    assert evening.pair(accept_rematches=True) == [(1, 2)]


@pytest.mark.parametrize("format", FORMATS)
def test_a_second_click_makes_no_second_round(format):
    evening = Evening(format, 8)
    first = evening.pair(number=1)
    with pytest.raises(Conflict):
        evening.pair()
    evening.finish_round()
    assert evening.pair(number=1) == first
    assert evening.tournament.rounds.count() == 1


@pytest.mark.parametrize("format", FORMATS)
def test_missing_and_unconfirmed_tables_are_named(format):
    evening = Evening(format, 16)
    tables = evening.pair()
    for table in tables[:1] + tables[3:]:
        evening.win(table[0])
    reporter = tables[2][0]
    sheet = Sheet(victory_points=(5, 1))
    report_result(None, evening.match(reporter), evening.entry(reporter), sheet)
    with pytest.raises(Conflict, match=r"round 1, tables 2, 3\."):
        evening.pair()


def test_the_bye_goes_to_the_lowest_without_one_and_makes_no_match():
    evening = Evening(size=7, planned_rounds=3)
    rested = []
    for number in (1, 2, 3):
        lowest = [entry for entry in evening.rows if entry not in rested][-1]
        before = evening.rows[lowest].score
        evening.play(1)
        assert evening.byes(number) == [lowest]
        assert evening.rows[lowest].score == before + 1
        rested.append(lowest)
    assert matches_of(evening.tournament).count() == 9


def test_a_round_robin_bye_scores_nothing():
    assert Evening("round_robin", 5).play().scores == [4, 3, 2, 1, 0]


def test_ten_players_in_a_melee_all_sit_out_once_in_five_rounds():
    evening = Evening("melee", 10, planned_rounds=5).play()
    assert {len(evening.tables(number)) for number in range(1, 6)} == {2}
    assert sorted(p for number in range(1, 6) for p in evening.byes(number)) == list(range(1, 11))


@pytest.mark.parametrize("format", ["round_robin", "swiss", "knockout"])
def test_a_pinned_entry_keeps_its_table(format):
    evening = Evening(format, 8)
    update_entry(None, evening.entry(2), pinned_table=7)
    evening.play(2)
    assert {evening.match(2, number).leg.pairing.table for number in (1, 2)} == {7}


def test_a_round_robin_is_completed_after_a_swap():
    evening = Evening("round_robin", 6).play(1)
    evening.pair()
    with pytest.raises(Conflict, match="already met, in round 1"):
        swap_entries(None, evening.tournament, evening.entry(1), evening.entry(5))
    swap_entries(None, evening.tournament, evening.entry(2), evening.entry(5))
    evening.finish_round()
    assert met(evening.play()) == list(combinations(range(1, 7), 2))


@pytest.mark.parametrize("format", ["round_robin", "swiss", "knockout"])
def test_given_pairings_are_checked(format):
    evening = Evening(format, 4)
    with pytest.raises(Invalid, match="Ann 1 & Bob 1 is given twice"):
        evening.pair((1, 2), (1, 3))
    assert evening.pair((1, 2), (4, 3)) == [(1, 2), (4, 3)]


def test_the_consolation_bracket_takes_the_losers_of_a_round_given_by_hand():
    evening = Evening("knockout", 6, consolation=True)
    evening.pair((1, 2), (3,), (4, 5), (6,))
    evening.finish_round()
    assert evening.pair() == [(1, 3), (4, 6), (2, 5)]


@pytest.mark.parametrize("format", FORMATS)
def test_only_a_round_without_results_can_be_undone(format):
    evening = Evening(format, 8)
    tables = evening.pair()
    undo_round(None, evening.tournament, 1)
    assert evening.tournament.is_open and not evening.club.matches.exists()
    assert evening.pair() == tables
    evening.win(1)
    with pytest.raises(Conflict, match="Clear it first"):
        undo_round(None, evening.tournament, 1)

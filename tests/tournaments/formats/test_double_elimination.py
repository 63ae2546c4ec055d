import pytest

from common.errors import Conflict
from tests.support import tournaments
from tests.support.evening import Evening
from tournaments.entries.attendance import withdraw
from tournaments.history.loading import History
from tournaments.results.actions import clear_result
from tournaments.standings import overall_standings

pytestmark = pytest.mark.django_db


def cup(size):
    return Evening("double_elimination", size)


def at_the_second_final():
    evening = cup(2).play(1)
    evening.pair()
    evening.win(2)
    assert evening.pair() == [(1, 2)]
    return evening


def test_the_unbeaten_side_wins_with_one_grand_final():
    evening = cup(6).play()
    assert evening.ranks == [1, 2, 3, 4, 5, 5]
    assert evening.tournament.total_rounds == evening.tournament.rounds.count() == 6


@pytest.mark.parametrize(("winner", "ranks"), [(1, [1, 2]), (2, [2, 1])])
def test_the_grand_final_is_played_again_if_the_losers_side_wins_it(winner, ranks):
    evening = at_the_second_final()
    assert (evening.ranks, evening.tournament.total_rounds) == ([1, 1], 3)
    evening.win(winner)
    assert evening.tournament.is_finished
    assert evening.ranks == ranks


def test_correcting_the_grand_final_takes_the_second_one_away():
    evening = at_the_second_final()
    evening.win(1, round=2)
    tournament = evening.tournament
    assert tournament.is_finished
    assert (tournament.total_rounds, tournament.rounds.count(), evening.ranks) == (2, 2, [1, 2])
    evening.win(2, round=2)
    assert not evening.tournament.is_finished
    assert evening.pair() == [(1, 2)]


def test_clearing_the_grand_final_takes_the_second_one_away():
    evening = at_the_second_final()
    match = evening.match(1, round=2)
    clear_result(None, match, match.revision)
    assert evening.tournament.rounds.count() == 2
    assert not evening.tournament.is_finished


def test_a_correction_that_would_undo_a_played_second_final_is_refused():
    evening = at_the_second_final()
    evening.win(2)
    with pytest.raises(Conflict, match="round 3"):
        evening.win(1, round=2)
    assert evening.ranks == [2, 1]


def test_a_correction_moves_both_entries_to_the_other_bracket():
    evening = cup(4).play(1)
    assert evening.pair() == [(1, 2), (4, 3)]
    evening.win(4, round=1)
    assert evening.tables() == [(4, 2), (1, 3)]


def test_an_entry_that_withdraws_forfeits_in_both_brackets():
    evening = cup(4).play(1)
    evening.pair()
    withdraw(None, evening.entry(1))
    evening.finish_round()
    assert evening.play().ranks == [3, 1, 2, 4]


def test_two_entries_that_both_fail_to_come_are_both_out():
    evening = cup(4)
    evening.pair()
    evening.record(1, forfeit="both")
    evening.finish_round()
    assert evening.play().ranks == [3, 1, 2, 3]


def test_a_latecomer_takes_a_bye():
    evening = cup(3)
    evening.pair()
    evening.enter()
    assert sorted(evening.tables()) == [(1, 4), (2, 3)]
    evening.finish_round()
    assert evening.play().ranks == [1, 2, 3, 4]


def test_bots_play_it_to_the_end():
    teams = [("steady", "steady"), ("steady", "random"), ("random", "random")]
    tournament = tournaments.bot_tournament(teams, format="double_elimination", target=1)
    tournaments.play_out(tournament)
    assert tournament.is_finished
    assert [row.rank for row in overall_standings(History.of(tournament))] == [1, 2, 3]


@pytest.mark.parametrize("page", ["bracket/", "wall/", "print/standings/"])
def test_the_three_brackets_are_on_page_wall_and_paper(client, page):
    evening = cup(5).play(5)
    html = client.get(f"/tournaments/{evening.pk}/{page}").text
    for title in ("Winners’ bracket", "Losers’ bracket", "Grand final"):
        assert f'aria-label="{title}"' in html

"""Late arrivals, early departures, no-shows and substitutes."""

import pytest

from common.errors import Conflict
from games.scoring.sheets import Sheet
from tests.support.evening import Evening
from tournaments.entries.attendance import reinstate, withdraw
from tournaments.entries.changes import replace_player, update_entry
from tournaments.results.actions import confirm_result, report_result
from tournaments.rounds.actions import finish_tournament
from tournaments.rounds.seating import seat_entries, swap_entries

pytestmark = pytest.mark.django_db

FORMATS = ("round_robin", "swiss", "knockout", "pools", "melee")


def names(team):
    return {player.name for player in team.players}


def test_a_24th_team_is_seated_against_the_bye():
    evening = Evening(size=23)
    before = evening.pair()
    late = evening.enter()
    seat_entries(None, evening.tournament, [evening.entry(23), evening.entry(late)])
    assert evening.tables() == [*before, (23, 24)]
    assert evening.byes() == [] and evening.rows[23].score == 0


@pytest.mark.parametrize("format", ["round_robin", "knockout", "pools"])
def test_in_a_fixed_draw_a_late_team_takes_the_bye_of_round_1(format):
    evening = Evening(format, 7)
    evening.pair()
    (resting,) = evening.byes()
    evening.enter()
    assert (resting, 8) in evening.tables()
    with pytest.raises(Conflict, match="no free place"):
        evening.enter()
    evening.finish_round()
    assert evening.play().rows[8].played == {"round_robin": 7, "knockout": 1, "pools": 3}[format]


def test_late_players_make_a_table_with_those_who_sit_out_a_melee():
    evening = Evening("melee", 6)
    evening.pair()
    four = [*evening.byes(), evening.enter(), evening.enter()]
    seat_entries(None, evening.tournament, [evening.entry(number) for number in four])
    assert evening.tables()[1] == tuple(four)


@pytest.mark.parametrize("format", ["swiss", "melee"])
@pytest.mark.parametrize("start", [0, 1.5])
def test_an_entry_that_arrives_after_round_2_joins_the_next(format, start):
    evening = Evening(format, 7, planned_rounds=4).play(2)
    earlier, scores = [evening.tables(1), evening.tables(2)], evening.scores
    late = evening.enter(starting_score=start)
    assert evening.scores == [*scores, start]
    assert any(late in table for table in evening.pair())
    assert [evening.tables(1), evening.tables(2)] == earlier


@pytest.mark.parametrize("format", FORMATS)
def test_an_entry_that_leaves_forfeits_and_keeps_its_results(format):
    evening = Evening(format, 8).play(1)
    table = next(table for table in evening.pair() if 1 in table)
    opponent = table[-1] if table.index(1) < len(table) / 2 else table[0]
    before = evening.rows[opponent].score
    withdraw(None, evening.entry(1))
    assert evening.match(1).forfeit and evening.rows[opponent].score == before + 1
    evening.finish_round()
    assert evening.play().rows[1].won == 1 and evening.entry(1).withdrawn


def test_leaving_after_reporting_does_not_forfeit_the_match_that_was_played():
    evening = Evening()
    evening.pair()
    report_result(None, evening.match(1), evening.entry(1), Sheet(victory_points=(5, 2)))
    withdraw(None, evening.entry(1))
    confirm_result(None, evening.match(1))
    assert evening.rows[1].won == 1


def test_in_a_melee_somebody_who_sits_out_takes_the_seat_of_a_player_who_left():
    evening = Evening("melee", 5)
    ((leaving, *others),) = evening.pair()
    (resting,) = evening.byes()
    withdraw(None, evening.entry(leaving))
    swap_entries(None, evening.tournament, evening.entry(leaving), evening.entry(resting))
    assert evening.tables() == [(resting, *others)]
    assert evening.match(resting).status == "pending" and evening.byes() == []


def test_in_a_swiss_the_bye_takes_the_seat_of_a_team_that_left():
    evening = Evening(size=5)
    evening.pair()
    withdraw(None, evening.entry(1))
    with pytest.raises(Conflict, match="has withdrawn"):
        swap_entries(None, evening.tournament, evening.entry(1), evening.entry(2))
    swap_entries(None, evening.tournament, evening.entry(1), evening.entry(5))
    assert evening.tables() == [(5, 3), (2, 4)] and evening.scores == [0] * 5


def test_a_withdrawn_team_does_not_qualify_from_its_pool():
    evening = Evening("pools", 8).play(3)
    withdraw(None, evening.entry(1))
    assert sorted(sum(evening.pair(), ())) == [2, 3, 4, 5]


@pytest.mark.parametrize("format", ["swiss", "melee"])
def test_an_entry_skips_a_round_and_comes_back(format):
    evening = Evening(format, 8, planned_rounds=3).play(1)
    update_entry(None, evening.entry(1), skips=[2])
    evening.play()
    assert [any(1 in t for t in evening.tables(number)) for number in (2, 3)] == [False, True]
    assert evening.rows[1].score == 2


def test_a_team_that_withdrew_can_come_back():
    evening = Evening(size=6).play(1)
    withdraw(None, evening.entry(1))
    evening.play(1)
    reinstate(None, evening.entry(1))
    assert any(1 in table for table in evening.pair())


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    ("when", "staying"), [("before", 0), ("during", 0), ("during", 1), ("between", 1)]
)
def test_all_or_all_but_one_withdraw(format, staying, when, client):
    evening = Evening(format, 6)
    if when != "before":
        evening.pair()
    if when == "between":
        evening.finish_round()
    for number in range(1 + staying, 7):
        if not evening.tournament.is_finished:
            withdraw(None, evening.entry(number))
    finish_tournament(None, evening.tournament)
    assert evening.tournament.is_finished and len(evening.rows) == 6
    for path in (
        "/tournaments/{}/",
        "/tournaments/{}/results.xlsx",
        "/api/v1/tournaments/{}/standings/",
    ):
        assert client.get(path.format(evening.pk)).status_code == 200


@pytest.mark.parametrize("format", FORMATS)
def test_neither_side_turns_up(format):
    evening = Evening(format, 8)
    table = evening.pair()[0]
    evening.record(table[0], forfeit="both")
    assert {(evening.rows[n].played, evening.rows[n].score) for n in table} == {(1, 0)}


def test_after_a_double_forfeit_in_a_knockout_the_next_opponent_advances():
    evening = Evening("knockout", 8)
    evening.pair()
    evening.record(1, forfeit="both")
    evening.finish_round()
    evening.play()
    assert (evening.tables(2), evening.tables(3)) == ([(2, 3)], [(4, 2)])


def test_a_knockout_ends_when_a_semi_final_leaves_no_opponent():
    evening = Evening("knockout", 4)
    evening.pair()
    evening.record(1, forfeit="both")
    evening.win(2)
    assert evening.tournament.is_finished and evening.ranks == [3, 1, 2, 3]


def test_a_substitute_is_rated_only_for_the_matches_played():
    evening = Evening().play(1)
    evening.pair()
    bob = evening.club.players.get(name="Bob 1")
    replace_player(None, evening.entry(1), bob, "Zoé")
    evening.finish_round()
    assert evening.rows[1].score == 2
    teams = [names(evening.match(1, number).ns) for number in (1, 2)]
    assert teams == [{"Ann 1", "Bob 1"}, {"Ann 1", "Zoé"}]

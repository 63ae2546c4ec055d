import json
from copy import deepcopy
from random import Random
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.ratings.simulation import club, evening, rank_correlation, seasons
from ratings.algorithms.habits import Habits
from ratings.algorithms.rater import Rater
from ratings.algorithms.results import Result, points_margin, score_margin
from ratings.algorithms.strength import NEWCOMER, Bond, Strength, team_rating, widen

A, B = (1, 2), (3, 4)


def rating(rater, side):
    first, second = (rater.players.get(n) or rater.enter(n) for n in side)
    return team_rating(first, second, rater.bonds.get(side) or rater.pair(side))


def after(*results):
    rater = Rater()
    for result in results:
        rater.rate(result)
    return rater


def test_strangers_are_even_and_the_winners_take_what_the_losers_give():
    rater = Rater()
    assert rater.rate(Result(0, A, B)) == 0.5
    assert rating(rater, A)[0] > 1520
    assert rating(rater, A)[0] + rating(rater, B)[0] == pytest.approx(3000)


def test_400_points_between_certain_ratings_mean_10_to_1():
    rater = Rater()
    rater.players = {n: Strength(1900 if n in A else 1500, 0, day=0) for n in A + B}
    rater.bonds = {A: Bond(0, 0), B: Bond(0, 0)}
    assert rater.chance(A, B, 0) == pytest.approx(10 / 11)
    assert rater.chance(A, B, 0, target=1) < 0.8


def test_a_new_pair_starts_at_the_mean_of_its_players():
    rater = after(Result(0, A, B), Result(0, (1, 5), (3, 6)))
    assert rating(rater, (1, 4))[0] == (rater.players[1].mean + rater.players[4].mean) / 2


def test_a_deviation_shrinks_with_play_and_grows_with_absence_up_to_a_newcomers():
    variance = after(Result(0, A, B), Result(0, B, A)).players[1].variance
    assert variance < widen(variance, 100) < NEWCOMER
    assert widen(variance, 100_000) == NEWCOMER


@pytest.mark.parametrize(
    ("narrow", "wide", "on_points"),
    [
        (score_margin(5, 4), score_margin(5, 0), False),
        (points_margin(230, 7), points_margin(250, 7), True),
    ],
)
def test_a_wider_margin_gains_more(narrow, wide, on_points):
    gains = [rating(after(Result(0, A, B, m, on_points)), A)[0] for m in (narrow, wide)]
    assert 1500 < gains[0] < gains[1]


@st.composite
def results(draw):
    players = draw(st.permutations(range(6)))
    winners, losers = tuple(sorted(players[:2])), tuple(sorted(players[2:4]))
    margin = draw(st.none() | st.floats(-10, 10) | st.floats(0, 1e6))
    day, on_points, target = draw(st.tuples(st.floats(0, 5000), st.booleans(), st.integers(1, 50)))
    return Result(day, winners, losers, margin, on_points, target)


@given(st.lists(results(), max_size=40), st.floats(0, 900))
def test_winning_never_lowers_a_team_and_the_stated_chance_is_the_one_used(history, handicap):
    rater = Rater(Habits(handicap=handicap))
    for result in sorted(history, key=lambda result: result.day):
        before = rating(rater, result.winners)[0]
        chance = rater.chance(result.losers, result.winners, result.day, result.target)
        assert rater.rate(result) == pytest.approx(1 - chance)
        assert 0 < chance < 1
        assert rating(rater, result.winners)[0] >= before
        assert all(player.variance > 0 for player in rater.players.values())


def test_a_player_named_for_both_seats_is_the_whole_side():
    """An imported file may do so."""
    rater = after(Result(0, (1, 1), (2, 2)))
    winner, loser = rater.players[1], rater.players[2]
    assert winner.matches == 1 and winner.mean + loser.mean == pytest.approx(3000)
    assert rating(rater, (1, 1)) == pytest.approx((winner.mean, winner.variance**0.5))
    assert winner.mean > rating(after(Result(0, A, B)), A)[0]


def test_saved_habits_resume_exactly():
    _, history = club(1)
    whole = after(*history[:150])
    resumed = deepcopy(whole)
    resumed.habits = Habits.load(json.loads(json.dumps(whole.habits.dump())))
    assert [*map(resumed.rate, history[150:])] == [*map(whole.rate, history[150:])]


def test_simulated_clubs_are_put_in_order():
    found = []
    for skills, history in map(club, range(100, 120)):
        players = after(*history).players
        found.append(rank_correlation([players[n].mean for n in skills], [*skills.values()]))
    assert fmean(found) >= 0.87


@pytest.mark.parametrize("scale", [lambda m: 1000 * m, lambda m: m / 20, lambda m: m + 20])
def test_the_scale_of_the_scores_matters_little(scale):
    history = [result for _, season in seasons(3, 0) for result in season]
    usual = after(*history).players
    scaled = after(*(r._replace(margin=scale(r.margin)) for r in history)).players
    assert fmean(abs(usual[n].mean - scaled[n].mean) for n in usual) < 30


def test_attendance_alone_inflates_nothing():
    rater = after(*(result for _, season in seasons(2, 0) for result in season))
    assert fmean(player.mean for player in rater.players.values()) == pytest.approx(1500, abs=25)


@pytest.mark.parametrize(("weakness", "least", "most"), [(0, 0, 40), (1.5, 200, 800)])
def test_newcomers_are_docked_only_where_they_prove_weak(weakness, least, most):
    random, rater = Random(4), Rater()
    joined = dict.fromkeys(range(40), -100)
    for week in range(200):
        del joined[min(joined)]
        joined[40 + week] = week
        skills = {n: -weakness * 0.96 ** (week - since) for n, since in joined.items()}
        for result in evening(random, skills, 7 * week):
            rater.rate(result)
    assert least <= 1500 - rater.enter(999).mean <= most

"""The joint fit, on made-up matches between bots whose true strengths are known."""

from itertools import combinations
from random import Random

import pytest

from ratings.algorithms.joint import Played, fit_jointly
from tests.support.ratings import series, solo


def test_true_strengths_lie_in_their_intervals_even_for_a_group_that_keeps_to_itself():
    inside = []
    for seed in range(40):
        rng = Random(seed)
        true = {0: 1500} | {n: rng.uniform(1000, 1300) for n in range(1, 9)}
        pairs = [*combinations(range(1, 9), 2)] * 3 + [(1, 0), (2, 0), (3, 0)]
        matches = [m for a, b in pairs for m in series(rng, a, b, true[a] - true[b], 1)]
        fit = fit_jointly(matches, anchor=0)
        assert fit.strength(solo(0)) == (1500, 0)
        assert fit.difference(solo(4), solo(5)).deviation < 55 < fit.strength(solo(4)).deviation
        for player in range(1, 9):
            low, high = fit.strength(solo(player)).interval
            inside.append(low < true[player] < high)
    assert sum(inside) / len(inside) > 0.9


def test_a_group_with_no_path_to_the_anchor_says_so_but_is_ordered_within():
    rng = Random(1)
    fit = fit_jointly(series(rng, 1, 0, 0, 5) + series(rng, 2, 3, 200, 50), anchor=0, players=[4])
    assert fit.adrift == {2, 3, 4}
    assert fit.strength(solo(2)).deviation > 350
    assert fit.strength(solo(4)) == pytest.approx((1500, 350))
    low, high = fit.difference(solo(2), solo(3)).interval
    assert 120 < low < 200 < high < 280


def test_without_an_anchor_the_field_averages_1500():
    fit = fit_jointly(series(Random(2), 1, 2, 100, 100))
    one, other = fit.strength(solo(1)), fit.strength(solo(2))
    assert one.mean + other.mean == pytest.approx(3000)
    assert one.deviation < 15
    assert not fit.adrift
    assert fit.chances_of_first([solo(2), solo(1)]) == [0, 1]
    assert fit.chance(solo(1), solo(2)) == pytest.approx(0.64, abs=0.04)
    assert fit.chance(solo(1), solo(2), target=20) > 0.7


def test_the_order_of_the_matches_does_not_matter():
    rng = Random(3)
    matches = series(rng, 1, 0, 50, 9) + series(rng, (1, 2), 0, -80, 9)
    first = fit_jointly(matches, anchor=0)
    rng.shuffle(matches)
    assert fit_jointly(matches, anchor=0).means == pytest.approx(first.means)


def test_two_legs_are_one_piece_of_evidence():
    legs = [Played(solo(1), solo(0), 1, 260, 7, "x"), Played(solo(0), solo(1), 1, 260, 7, "x")]
    together = fit_jointly(legs, anchor=0).strength(solo(1))
    apart = fit_jointly([leg._replace(cards=None) for leg in legs], anchor=0).strength(solo(1))
    assert together.mean == pytest.approx(1500)
    assert together.deviation < 0.85 * apart.deviation


@pytest.mark.parametrize(("share", "true"), [(0.1, 1465), (0.3, 1392), (0.7, 1199)])
def test_forfeits_cost_what_the_lost_matches_are_worth(share, true):
    rng = Random(4)
    matches = [
        leg._replace(won=leg.first == solo(0), forfeit=True) if rng.random() < share else leg
        for leg in series(rng, 1, 0, 0, 300)
    ]
    strength = fit_jointly(matches, anchor=0).strength(solo(1))
    assert abs(strength.mean - true) < min(45, 2 * strength.deviation)


def test_a_bot_that_only_forfeits_is_last_and_does_not_blur_the_others():
    matches = series(Random(5), 1, 2, 400, 20)
    matches += [Played(solo(3), solo(other), 0, forfeit=True) for other in (1, 2) * 20]
    fit = fit_jointly(matches)
    assert fit.difference(solo(2), solo(3)).is_clear
    assert fit.strength(solo(1)).deviation < 30


def test_wins_overrule_margins_in_the_long_run():
    fit = fit_jointly(series(Random(6), 1, 0, -50, 1000, wins_gap=50), anchor=0)
    assert fit.strength(solo(1)).mean == pytest.approx(1550, abs=20)


def test_wins_alone_are_enough():
    matches = [Played(solo(1), solo(0), won) for won in (1, 1, 1, 0) * 100]
    assert fit_jointly(matches, anchor=0).strength(solo(1)).mean == pytest.approx(1691, abs=3)


def test_a_partnership_is_known_better_than_two_bots_that_never_play_apart():
    fit = fit_jointly(series(Random(7), (1, 2), 0, 100, 100), anchor=0)
    assert fit.strength((1, 2)).mean == pytest.approx(1600, abs=40)
    assert fit.strength((1, 2)).deviation < 25
    assert fit.strength(solo(1)).deviation > 300
    assert fit.strength((0, 1)).deviation > 150


def test_no_matches_at_all():
    assert fit_jointly([]).chances_of_first([]) == []
    fit = fit_jointly([Played(solo(1), solo(1), 1, 230, 7)], players=[1, 2])
    assert fit.difference(solo(1), solo(2)).chance_positive == 0.5

"""The test and the interval on points, against bots and figures whose truth is known."""

import random
from dataclasses import replace

import pytest

from engine import SEATS, SIDES, house_bot, play_match, side_of, victory_points_for
from engine.arena.statistics import Margins, Sprt, elo_of, elo_of_margin, margin_of_elo
from engine.arena.tally import Tally
from engine.house.steady import Steady
from engine.record import ForfeitRecord


def invented_pair(margin, rng, target=5):
    """A's points in two legs. The cards give 4 points of luck either way, and the play 2."""
    cards = [rng.gauss(0, 4) for _ in range(2 * target)]
    legs = []
    for sign in (1, -1):
        points, score = [], [0, 0]
        while max(score) < target:
            points.append(round(32.5 + margin + sign * cards[len(points)] + rng.gauss(0, 2)))
            score[0] += victory_points_for(points[-1])
            score[1] += victory_points_for(65 - points[-1])
        legs.append((points, score[0] >= target))
    return legs


SPREAD = (4**2 + 2**2) ** 0.5


@pytest.mark.parametrize(("margin", "target"), [(0.5, 5), (-2, 5), (1, 1), (0.5, 12)])
def test_the_elo_of_a_margin_is_that_of_the_matches_it_wins(margin, target):
    rng = random.Random(1)
    wins = [won for _ in range(4000) for _, won in invented_pair(margin, rng, target)]
    expected = elo_of(sum(wins) / len(wins))
    assert elo_of_margin(margin, SPREAD, target) == pytest.approx(expected, abs=15)


def test_the_widest_margins_have_a_finite_elo():
    assert elo_of_margin(0, 4, 5) == pytest.approx(0, abs=1e-6)
    assert 2000 < elo_of_margin(200, 0.5, 25) == -elo_of_margin(-200, 0.5, 25) < 10**6


@pytest.mark.parametrize(("elo", "wrong"), [(0, "better"), (20, "not_better")])
def test_the_error_rates_are_those_stated(elo, wrong):
    rng, test, margin = random.Random(2), Sprt(), margin_of_elo(elo, SPREAD, 5)
    errors = 0
    for _ in range(150):
        margins, verdict = Margins(), None
        while not verdict:
            margins.add(*(points for points, _ in invented_pair(margin, rng)))
            verdict = test.verdict_of(margins.log_likelihood_ratio(test.elo))
        errors += verdict == wrong
    assert 0.01 < errors / 150 < 0.09


@pytest.mark.parametrize("elo", [0, 400])
def test_the_interval_holds_the_truth(elo):
    rng, margin, inside = random.Random(3), margin_of_elo(elo, SPREAD, 5), 0
    for _ in range(300):
        margins = Margins()
        for _ in range(20):
            margins.add(*(points for points, _ in invented_pair(margin, rng)))
        _, low, high = margins.elo_interval()
        inside += low <= elo <= high
    assert 0.92 < inside / 300 < 0.99


def duplicates(a, b, pairs):
    for pair in range(pairs):
        for side in SIDES:
            players = {seat: a() if side_of(seat) == side else b() for seat in SEATS}
            yield play_match(players, f"pair {pair}"), side


def tally_of(results, **options):
    tally = Tally(True, Sprt(), **options)
    for record, side in results:
        tally.add(record, side)
        if tally.verdict:
            break
    return tally


def test_copies_are_settled_in_a_third_of_the_matches():
    results = list(duplicates(Steady, Steady, 60))
    on_points, on_wins = tally_of(results), tally_of(results, judge_on="wins")
    assert on_points.verdict == on_wins.verdict == "not_better"
    assert 3 * on_points.matches <= on_wins.matches and not on_points.disagree


def test_wins_overrule_points_that_they_contradict():
    def traded(record, side):
        """The same deals, but A wins every match."""
        return replace(record, winner=side), side

    results = duplicates(lambda: house_bot("random"), Steady, 60)
    tally = tally_of(traded(*result) for result in results)
    assert tally.elo_interval("points")[2] < 0
    assert (tally.verdict, tally.judged_on, tally.disagree) == ("better", "wins", True)


def test_after_a_forfeit_only_wins_count():
    *results, (last, side) = duplicates(Steady, Steady, 3)
    forfeited = replace(last, forfeit=ForfeitRecord("E", "crash"), winner="NS")
    summary = tally_of([*results, (forfeited, side)]).to_json()
    assert (summary["judged_on"], summary["from_points"]) == ("wins", None)
    assert summary["elo_interval"] == summary["from_wins"]["elo_interval"]

import pytest

from tournaments.ranking.matchpoints import (
    averages,
    deal_percentages,
    match_percentages,
    outcome_percentages,
)
from tournaments.ranking.scoring import Outcome, OutcomeKind


def test_a_deal_is_scored_as_a_bridge_traveller():
    # With five tables the top is 8. The matchpoints are 5, 8, 0, 5 and 2.
    assert deal_percentages([40, 45, 20, 40, 33], 5) == [62.5, 100, 0, 62.5, 25]


def test_a_side_with_nobody_to_compare_with_gets_the_average():
    assert deal_percentages([61], 1) == deal_percentages([61], 5) == [50]


def test_steady_gains_beat_one_large_one():
    # Out of 4 a deal: 4+0+0, 2+4+3 and 0+2+3. The first table has the most points.
    tables = [[61, 30, 30], [35, 32, 31], [34, 31, 31]]
    assert match_percentages(tables, 3) == pytest.approx([400 / 12, 900 / 12, 500 / 12])


def test_two_tables_of_five_are_scaled_by_neubergs_formula():
    # (2 + 1) × 5/2 − 1 and (0 + 1) × 5/2 − 1 matchpoints, of 8.
    assert deal_percentages([40, 30], 5) == [81.25, 18.75]


@pytest.mark.parametrize(
    ("share", "third", "mean"),
    [
        (75, Outcome(3, OutcomeKind.FORFEIT, (7,), (8,), score=1), 75),
        (75, Outcome(3, OutcomeKind.FORFEIT, (8,), (7,), score=0), 75),
        (45, Outcome(3, OutcomeKind.FORFEIT, (7,), (8,), score=1), 50),
        (75, Outcome(3, OutcomeKind.BYE, (7,)), 75),
        (75, Outcome(3, OutcomeKind.PENDING, (7,), (8,)), 75),
        (75, Outcome(3, OutcomeKind.FORFEIT, (7,), (8,), score=0), 50),
        (75, Outcome(3, OutcomeKind.ABSENT, (7,)), 50),
    ],
)
def test_only_ones_own_absence_lowers_the_mean(share, third, mean):
    played = [Outcome(number, OutcomeKind.PLAYED, (7,), (8,)) for number in (1, 2)]
    percentages = outcome_percentages([*played, third], {(1, (7,)): share, (2, (7,)): share})
    assert averages([7], [1, 2, 3], percentages) == {7: mean}


def test_a_missed_round_counts_as_zero_and_one_in_play_not_at_all():
    percentages = {(1, 7): 80, (2, 7): 40, (2, 8): 60}
    assert averages([7, 8], [1, 2, 3], percentages) == {7: 60, 8: 30}

import pytest

from tournaments.ranking.matchpoints import averages, deal_percentages, match_percentages


def test_a_deal_is_scored_as_a_bridge_traveller():
    # With five tables the top is 8. The matchpoints are 5, 8, 0, 5 and 2.
    assert deal_percentages([40, 45, 20, 40, 33]) == [62.5, 100, 0, 62.5, 25]


def test_a_side_with_nobody_to_compare_with_gets_the_average():
    assert deal_percentages([61]) == [50]


def test_steady_gains_beat_one_large_one():
    # Out of 4 a deal: 4+0+0, 2+4+3 and 0+2+3. The first table has the most points.
    tables = [[61, 30, 30], [35, 32, 31], [34, 31, 31]]
    assert match_percentages(tables) == pytest.approx([400 / 12, 900 / 12, 500 / 12])


def test_a_missed_round_counts_as_zero_and_one_in_play_not_at_all():
    percentages = {(1, 7): 80, (2, 7): 40, (2, 8): 60}
    assert averages([7, 8], [1, 2, 3], percentages) == {7: 60, 8: 30}

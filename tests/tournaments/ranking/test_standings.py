import pytest

from tournaments.models import Tournament
from tournaments.ranking.scoring import Line, Outcome, OutcomeKind
from tournaments.ranking.standings import rank_entries, with_places
from tournaments.ranking.tiebreaks import split

H2H, VP, POINTS = "head_to_head", "victory_point_difference", "point_difference"


def standings(entries, outcomes, format, tiebreaks=None, starting_scores=None, pool_rounds=3):
    """Rank by the format's own scoring, and by its usual tie-breaks unless others are given."""
    tournament = Tournament(format=format, pool_rounds=pool_rounds)
    scoring = tournament.rules.scoring(tournament)
    tiebreaks = tiebreaks or tournament.rules.usual_tiebreaks
    return rank_entries(entries, outcomes, scoring, tiebreaks, starting_scores)


def beat(a, b, number=1, margin=1, points=None, kind=OutcomeKind.PLAYED):
    return Outcome(number, kind, (a,), (b,), 1, (5, 5 - margin), points)


def off(entry, number, kind=OutcomeKind.BYE):
    return Outcome(number, kind, (entry,))


def order(rows):
    return [(row.rank, row.entry) for row in rows]


def by_entry(rows):
    return {row.entry: row for row in rows}


def test_entries_level_on_everything_share_a_rank():
    rows = standings([4, 3, 2, 1], [beat(1, 2), beat(3, 4)], "swiss")
    assert order(rows) == [(1, 3), (1, 1), (3, 4), (3, 2)]
    assert {row.placed_by for row in rows} == {None}


@pytest.mark.parametrize(("format", "score"), [("swiss", 1), ("round_robin", 0), ("pools", 0)])
def test_a_bye_scores_unless_all_sit_out_alike(format, score):
    (row,) = standings([1], [off(1, 1)], format)
    assert (row.score, row.played, row.won) == (score, 0, 0)


def test_a_forfeit_adds_an_average_win_to_the_differences_and_a_bye_nothing():
    outcomes = [beat(1, 2, 1, 5, (99, 0), OutcomeKind.FORFEIT), off(1, 2), beat(1, 2, 3, 2)]
    row = standings([1, 2], outcomes, "swiss", [VP, POINTS])[0]
    assert (row.score, row.tiebreaks, row.without_points) == (3, {VP: 4, POINTS: 0}, 1)


def test_a_first_win_by_forfeit_is_the_average_win_of_the_field():
    outcomes = [beat(1, 2, margin=1), beat(3, 4, margin=4), beat(5, 6, kind=OutcomeKind.FORFEIT)]
    rows = standings(range(1, 7), outcomes, "swiss", [VP])
    assert [(row.entry, row.tiebreaks[VP]) for row in rows[:3]] == [(3, 4), (5, 3), (1, 1)]


def test_head_to_head_counts_a_forfeit_in_a_swiss():
    rows = standings([2, 1], [beat(1, 2, kind=OutcomeKind.FORFEIT)], "swiss", [H2H], {2: 1})
    assert order(rows) == [(1, 1), (2, 2)]


def test_both_lose_a_double_forfeit():
    rows = standings([1, 2], [Outcome(1, OutcomeKind.DOUBLE_FORFEIT, (1,), (2,))], "swiss")
    assert [(row.score, row.played, row.won) for row in rows] == [(0, 1, 0)] * 2


def test_a_circle_of_wins_is_left_to_the_next_tiebreak():
    rows = standings([1, 2, 3], [beat(1, 2, 1, 1), beat(2, 3, 2, 5), beat(3, 1, 3, 2)], "pools")
    assert order(rows) == [(1, 2), (2, 1), (3, 3)]
    assert {(row.tiebreaks[H2H], row.placed_by) for row in rows} == {(0, VP)}


def test_head_to_head_is_applied_again_to_those_still_level():
    wins = [(2, 1), (1, 3), (1, 4), (2, 3), (4, 2), (3, 4)]
    rows = standings([1, 2, 3, 4], [beat(*w) for w in wins], "round_robin", [H2H], {3: 1, 4: 1})
    assert {row.score for row in rows} == {2}
    assert order(rows) == [(1, 2), (2, 1), (3, 3), (4, 4)]


def test_head_to_head_among_entries_that_have_not_all_met():
    level = {2: 2, 3: 2}
    sure = standings([3, 2, 1], [beat(1, 2, 1), beat(1, 3, 2)], "swiss", [H2H], level)
    assert order(sure) == [(1, 1), (2, 3), (2, 2)]
    unsure = standings([3, 2, 1], [beat(1, 2)], "swiss", [H2H], {2: 1, 3: 1})
    assert {row.rank for row in unsure} == {1}


def test_a_withdrawn_opponent_counts_a_half_for_each_round_missed():
    outcomes = [beat(1, 2, 1), off(3, 1), beat(1, 3, 2), beat(3, 1, 3, kind=OutcomeKind.FORFEIT)]
    row = by_entry(standings([1, 2, 3], outcomes, "swiss", ["buchholz_cut1", "buchholz"]))[1]
    assert row.tiebreaks == {"buchholz": 5, "buchholz_cut1": 3}
    # The forfeit is cut although another round is worth less.
    terms = [(value, counted) for _line, value, counted in row.terms["buchholz_cut1"]]
    assert terms == [(1, True), (2, True), (2, False)]


@pytest.mark.parametrize("tiebreak", ["buchholz", "buchholz_cut1", "sonneborn_berger"])
def test_a_strong_opponent_that_stays_away_costs_no_place(tiebreak):
    # 1 and 2 each win once, against an entry that wins twice, and lose to 5 and 6.
    others = [beat(2, 4, 1), beat(5, 6, 1), beat(5, 1, 2), beat(6, 2, 2), beat(3, 7, 2)]
    others += [beat(4, 8, 2), beat(6, 1, 3), beat(5, 2, 3), beat(3, 8, 3), beat(4, 7, 3)]
    for kind in (OutcomeKind.PLAYED, OutcomeKind.FORFEIT):
        outcomes = [beat(1, 3, 1, kind=kind), *others]
        rows = by_entry(standings(range(1, 9), outcomes, "swiss", [tiebreak]))
        assert (rows[1].rank, rows[1].tiebreaks) == (rows[2].rank, rows[2].tiebreaks)
        assert rows[1].terms[tiebreak][0][1] == 2


@pytest.mark.parametrize("tiebreak", ["buchholz", "sonneborn_berger"])
def test_a_past_opponent_that_walks_out_counts_as_one_that_left_in_time(tiebreak):
    def figures(*last_round):
        outcomes = [beat(1, 2, 1), beat(3, 4, 1), beat(1, 3, 2), *last_round]
        rows = by_entry(standings(range(1, 5), outcomes, "swiss", [tiebreak]))
        return [rows[entry].tiebreaks[tiebreak] for entry in (1, 4)]

    walked_out = figures(beat(4, 2, 2, kind=OutcomeKind.FORFEIT))
    assert walked_out[0] == figures()[0] == 1.5
    # The winner by forfeit gets what a played win would give, and no more.
    assert walked_out[1] == figures(beat(4, 2, 2))[1]


def test_a_match_in_play_is_not_taken_for_an_absence():
    outcomes = [
        beat(1, 2, 1),
        beat(1, 3, 2),
        Outcome(2, OutcomeKind.PENDING, (2,), (4,)),
        beat(3, 4, 1),
    ]
    rows = by_entry(standings([1, 2, 3, 4], outcomes, "swiss", ["buchholz"]))
    assert rows[1].tiebreaks == {"buchholz": 1}
    assert (rows[2].played, len(rows[2].terms["buchholz"])) == (1, 1)


def test_a_late_entry_starts_on_the_score_given():
    rows = standings([1, 2, 3], [beat(1, 2, 1), beat(3, 1, 2)], "swiss", None, {3: 0.5})
    assert (rows[0].entry, rows[0].score) == (3, 1.5)


def test_sitting_out_counts_as_the_players_own_average():
    outcomes = [
        Outcome(1, OutcomeKind.PLAYED, (1, 2), (3, 4), 1, (5, 2)),
        Outcome(1, OutcomeKind.SIT_OUT, (5, 6)),
        Outcome(2, OutcomeKind.PLAYED, (1, 3), (2, 5), 0, (4, 5)),
        off(4, 2, OutcomeKind.SIT_OUT),
        Outcome(3, OutcomeKind.SIT_OUT, (1, 2)),
    ]
    rows = standings(range(1, 7), outcomes, "melee")
    assert {row.entry: row.score for row in rows} == {1: 1.5, 2: 3, 3: 0, 4: 0, 5: 2, 6: 0}
    assert by_entry(rows)[2].tiebreaks == {VP: 4, POINTS: 0}


def test_those_who_did_not_qualify_follow_by_their_place_in_the_pool():
    first = [beat(1, 2, 1), beat(1, 3, 2), beat(2, 3, 3)]
    pools = [standings([1, 2, 3], first, "pools"), standings([4, 5], [beat(4, 5)], "pools")]
    rows = standings(range(1, 6), [*first, beat(4, 5), beat(4, 1, 4)], "pools")
    assert order(with_places(rows, {4: 1, 1: 2}, pools)) == [(1, 4), (2, 1), (3, 2), (3, 5), (5, 3)]


def test_an_unknown_tiebreak_is_refused():
    with pytest.raises(ValueError, match="koya"):
        standings([1], [], "swiss", ["koya"])


def test_a_bye_scores_in_a_bracket_and_not_in_the_pools_before_it():
    assert standings([1], [off(1, 1)], "knockout")[0].score == 1
    (row,) = standings([1], [off(1, 3), off(1, 4)], "pools", pool_rounds=3)
    assert [line.score for line in row.lines] == [0, 1]


def test_a_row_that_its_pool_placed_says_by_which_tie_break():
    circle, other = [beat(1, 2, 1, 1), beat(2, 3, 2, 5), beat(3, 1, 3, 2)], [beat(4, 5)]
    pools = [standings([1, 2, 3], circle, "pools"), standings([4, 5], other, "pools")]
    rows = by_entry(with_places(standings(range(1, 6), circle + other, "pools"), {2: 1}, pools))
    assert [rows[entry].placed_by for entry in (1, 2, 3)] == [VP, None, VP]


def test_head_to_head_takes_the_next_place_from_the_same_table():
    """Article 6.3. Among B, C and D alone, the missing match could put C level with B."""
    a, b, c, d = range(4)
    results = {(a, b): 0.5, (a, c): 1, (a, d): 1, (b, c): 0.5, (b, d): 1}
    met = {entry: [] for entry in range(4)}
    for (one, other), score in results.items():
        met[one].append(Line(1, OutcomeKind.PLAYED, (other,), score))
        met[other].append(Line(1, OutcomeKind.PLAYED, (one,), 1 - score))
    assert split([d, c, b, a], met) == [[a], [b], [d, c]]

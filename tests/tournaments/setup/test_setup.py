"""A tournament's options, before and during play."""

import pytest
from django.http import Http404

from common.errors import Conflict, Invalid
from ratings.recompute.updating import update_stale_pools
from tests.support.evening import Evening
from tournaments.entries.changes import remove_entry, set_seeding, update_entry
from tournaments.history.loading import History
from tournaments.models import Entry, Tournament
from tournaments.rounds.actions import finish_tournament, reopen_tournament, undo_round
from tournaments.rounds.seating import swap_entries
from tournaments.setup.actions import delete_tournament, update_tournament

pytestmark = pytest.mark.django_db


def test_seeding_by_rating_puts_last_weeks_winner_on_top():
    club = Evening("round_robin", 4).play(choose=max).club
    while update_stale_pools():
        pass
    assert Evening("knockout", 4, club, seeding="rating").pair() == [(4, 1), (3, 2)]


def test_seeding_by_hand_and_by_lot():
    evening = Evening("knockout", 16)
    set_seeding(None, evening.tournament, evening.ids[::-1])
    by_hand = evening.pair()
    assert by_hand[0] == (16, 1)
    undo_round(None, evening.tournament, 1)
    update_tournament(None, evening.tournament, seeding="lot")
    by_lot = evening.pair()
    undo_round(None, evening.tournament, 1)
    assert evening.pair() == by_lot != by_hand  # undoing is no way to draw again


def test_the_rounds_can_change_during_a_swiss():
    evening = Evening(size=6, planned_rounds=3).play(2)
    with pytest.raises(Invalid, match="Round 2 is already paired"):
        update_tournament(None, evening.tournament, planned_rounds=1)
    update_tournament(None, evening.tournament, planned_rounds=2)
    assert evening.tournament.is_finished
    update_tournament(None, evening.tournament, planned_rounds=4)
    assert evening.play().history.last_round == 4


def test_the_format_is_fixed_by_round_1_and_the_tiebreaks_are_not():
    evening = Evening().play(1)
    with pytest.raises(Conflict, match="fixed once round 1"):
        update_tournament(None, evening.tournament, format="knockout")
    update_tournament(None, evening.tournament, tiebreaks=["head_to_head"])
    assert list(evening.rows[1].tiebreaks) == ["head_to_head"]


@pytest.mark.parametrize(
    ("format", "tiebreaks"),
    [("melee", ["buchholz"]), ("melee", ["head_to_head"]), ("swiss", ["buchholz"] * 2)],
)
def test_tiebreaks_that_do_not_suit_the_format_are_refused(format, tiebreaks):
    with pytest.raises(Invalid, match="This format can use"):
        Evening(format, 0, tiebreaks=tiebreaks)


def test_a_round_robin_with_more_rounds_than_opponents_is_said_before_round_1():
    evening = Evening("round_robin", 4, planned_rounds=5)
    with pytest.raises(Conflict, match="takes 3 rounds"):
        evening.pair()
    assert evening.pair(accept_rematches=True)


def test_a_swiss_turned_into_a_round_robin_plays_it_in_full():
    evening = Evening(size=4, planned_rounds=2)
    update_tournament(None, evening.tournament, format="round_robin", planned_rounds=2)
    assert evening.play().scores == [3, 2, 1, 0]


@pytest.mark.parametrize(
    ("held", "format"), [({"starting_score": 1}, "round_robin"), ({"skips": [1]}, "knockout")]
)
def test_a_new_format_must_suit_what_the_entries_hold(held, format):
    evening = Evening()
    update_entry(None, evening.entry(2), **held)
    with pytest.raises(Conflict, match=r"^Ann 2 & Bob 2"):
        update_tournament(None, evening.tournament, format=format)
    update_entry(None, evening.entry(2), starting_score=0, skips=[])
    update_tournament(None, evening.tournament, format=format)


@pytest.mark.parametrize("format", ["swiss", "round_robin", "knockout", "pools"])
def test_only_those_who_checked_in_are_paired_until_the_last_one_comes(format):
    evening = Evening(format, 4, check_in=True)
    for number in (1, 2, 3):
        update_entry(None, evening.entry(number), checked_in=True)
    assert 4 not in sum(evening.pair(), ())
    update_entry(None, evening.entry(4), checked_in=True)
    evening.finish_round()
    assert evening.play().rows[4].played


@pytest.mark.parametrize("format", ["swiss", "round_robin", "knockout", "pools"])
def test_an_entry_that_never_came_ranks_below_all_who_played(format):
    evening = Evening(format, 5, check_in=True)
    for number in (2, 3, 4, 5):
        update_entry(None, evening.entry(number), checked_in=True)
    assert evening.play().ranks[0] == 5 > max(evening.ranks[1:])


def test_only_an_entry_that_was_never_paired_can_be_removed():
    evening = Evening().play(1)
    with pytest.raises(Conflict, match="Withdraw it instead"):
        remove_entry(None, evening.entry(1))
    remove_entry(None, evening.entry(evening.enter()))
    assert len(evening.rows) == 4


def test_a_swap_in_a_bracket_holds_through_a_correction():
    evening = Evening("knockout", 8).play(1)
    evening.pair()
    swap_entries(None, evening.tournament, evening.entry(4), evening.entry(2))
    evening.win(5, round=1)
    assert evening.tables() == [(1, 2), (5, 3)]


def test_finishing_early_can_be_taken_back():
    evening = Evening()
    evening.pair()
    with pytest.raises(Conflict, match="tables 1, 2"):
        finish_tournament(None, evening.tournament)
    finish_tournament(None, evening.tournament, abandon_unplayed=True)
    assert evening.tournament.is_finished
    reopen_tournament(None, evening.tournament)
    evening.finish_round()
    assert evening.play().history.last_round == 3


def test_deleting_takes_the_entries_and_matches_and_leaves_the_players():
    evening = Evening("pools", 4).play()
    delete_tournament(None, evening.tournament)
    with pytest.raises(Http404):
        History.of(Tournament(pk=evening.pk))
    assert not Entry.objects.exists() and not evening.club.matches.exists()
    assert evening.club.players.count() == 8

"""A refusal names a step, and that step works."""

import pytest

from club_year.people.actions import merge_players
from common.errors import Conflict
from tests.support import tournaments
from tests.support.tournaments import add_entry
from tournaments.entries.attendance import withdraw
from tournaments.entries.changes import remove_entry
from tournaments.rounds.actions import finish_tournament, pair_next_round, reopen_tournament

pytestmark = pytest.mark.django_db


def test_a_merge_names_an_entry_that_can_be_removed():
    melee = tournaments.people_tournament(4, "melee")
    pair_next_round(None, melee)
    paired, late = tournaments.entries_of(melee)[0].player, add_entry(None, melee, ["Rose Rou"])
    with pytest.raises(Conflict, match="Remove the entry Rose Rou first"):
        merge_players(None, paired, late.player)
    remove_entry(None, late)
    merge_players(None, late.player, paired)


def test_a_merge_of_two_who_are_paired_asks_for_no_removal():
    melee = tournaments.people_tournament(4, "melee")
    pair_next_round(None, melee)
    one, other = tournaments.entries_of(melee)[:2]
    with pytest.raises(Conflict, match=r"stay two players\. Withdraw the entry"):
        merge_players(None, one.player, other.player)
    withdraw(None, one)
    with pytest.raises(Conflict, match="so it stays in the standings"):
        remove_entry(None, one)


def test_only_a_tournament_that_can_be_reopened_says_so():
    early, whole = (
        tournaments.people_tournament(),
        tournaments.play_out(tournaments.people_tournament()),
    )
    finish_tournament(None, early)
    with pytest.raises(Conflict, match="can reopen it"):
        add_entry(None, early, ["Ann", "Bea"])
    reopen_tournament(None, early)
    add_entry(None, early, ["Ann", "Bea"])
    with pytest.raises(Conflict, match="An organiser can add a round"):
        add_entry(None, whole, ["Ann", "Bea"])

"""An organiser runs the rounds from the control page."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.models import Match
from tests.support import factories, tournaments
from tests.support.factories import Reader
from tournaments.entries.attendance import withdraw
from tournaments.frame import LINKS_COOKIE
from tournaments.history.loading import History
from tournaments.history.progress import matches_of
from tournaments.registry import formats_for
from tournaments.results.actions import clear_result
from tournaments.rounds.actions import pair_next_round


def test_a_double_click_makes_one_round(organiser, club):
    tournament = tournaments.people_tournament(4, club=club)
    for _ in range(2):
        text = organiser.post("tournament-pair", tournament, number=1)
        assert "Not reported: Table 1 Table 2" in text
    assert "round 1, tables 1, 2" in organiser.post("tournament-pair", tournament, number=2)
    assert tournament.rounds.count() == 1


def test_too_many_rounds_are_said_first_and_can_be_accepted(organiser, club):
    tournament = tournaments.people_tournament(4, club=club, planned_rounds=5)
    assert "or a round robin" in organiser.get("tournament-control", tournament)
    assert "Accept, and pair round 1" in organiser.post("tournament-pair", tournament, number=1)
    assert not tournament.rounds.exists()
    text = organiser.post("tournament-pair", tournament, number=1, accept_rematches="on")
    assert "Round 1 is paired" in text


def test_what_round_1_would_settle_is_said_before_it(organiser, club):
    tournament = tournaments.people_tournament(5, "round_robin", club)
    assert "They will play 5 rounds" in organiser.get("tournament-control", tournament)
    assert not tournament.entries.exclude(seeding=None).exists()
    pools = tournaments.people_tournament(5, "pools", club, pools=3)
    assert "3 pools need 6 entries" in organiser.get("tournament-control", pools)


def test_a_late_arrival_is_offered_the_bye(organiser, running):
    text = organiser.post("tournament-desk", running, player1="Y", player2="Z", name="Late")
    assert "Without a table: Team 5, Late" in text
    bye, late = tournaments.entries_of(running)[-2:]
    text = organiser.post("tournament-seat", running, entry1=bye.pk, entry2=late.pk)
    assert "3 Team 5 – To be played Late" in text
    assert "Bye:" not in text


def test_the_bye_takes_the_seat_of_a_team_that_has_left(organiser, running):
    one, *_, five = tournaments.entries_of(running)
    withdraw(None, one)
    text = organiser.post("tournament-swap", running, entry1=one.pk, entry2=five.pk)
    assert "1 Team 5 – To be played Team 2" in text


def test_swap_and_undo(organiser, running):
    one, *_, five = tournaments.entries_of(running)
    assert "Bye: Team 1" in organiser.post(
        "tournament-swap", running, entry1=one.pk, entry2=five.pk
    )
    assert "the pairings of 2 tables" in organiser.get("round-undo", running, 1)
    assert "Pair round 1" in organiser.post("round-undo", running, 1)


@pytest.mark.parametrize("format", [name for name in formats_for("people") if name != "league"])
def test_the_by_hand_form_can_be_sent_as_it_stands_in_every_round(organiser, club, format):
    tournament = tournaments.people_tournament(7, format, club)
    number = 0
    while not tournament.is_finished:
        number += 1
        organiser.get("round-by-hand", tournament, number)
        selects = re.findall(r'<select id="(\w+)"(.*?)</select>', organiser.html, re.S)
        seats = {name: "".join(re.findall(r'"(\d+)" selected', body)) for name, body in selects}
        text = organiser.post("round-by-hand", tournament, number, left_out="bye", **seats)
        assert f"Round {number} is paired" in text
        for table, _match in enumerate(tournaments.unplayed(tournament), 1):
            text = organiser.post("round-scores", tournament, number, table=table, ns=5, ew=1)
        tournament.refresh_from_db()
    assert "The tournament is finished" in text


def test_by_hand_refuses_an_entry_twice_and_leaves_others_out(organiser, club):
    tournament = tournaments.people_tournament(4, club=club)
    a, b, c, _d = (entry.pk for entry in tournaments.entries_of(tournament))
    seats = {"table1_1": b, "table1_2": a, "left_out": "absent"}
    text = organiser.post("round-by-hand", tournament, 1, **seats, table2_1=a)
    assert "Team 1 is given twice" in text
    organiser.post("round-by-hand", tournament, 1, **seats, table2_2=c)
    history = History.of(tournament)
    assert [p.entries for p in history.pairings] == [(b, a)]
    assert history.byes_of(1) == [c]


def test_a_cleared_result_of_an_earlier_round_is_missing_again(organiser, club):
    tournament = tournaments.people_tournament(6, club=club)
    first = tournaments.play_round(tournament)[0]
    tournaments.play_round(tournament)
    clear_result(None, first, first.revision)
    assert "Not reported: Round 1, table 1" in organiser.get("tournament-control", tournament)


def test_finishing_early_and_reopening(organiser, running):
    assert "round 1, tables 1, 2" in organiser.get("tournament-finish", running)
    assert "Results are missing" in organiser.post("tournament-finish", running)
    assert "is finished" in organiser.post("tournament-finish", running, abandon="on")
    assert "2 results to come" in organiser.post("tournament-reopen", running)


def test_when_everyone_has_left_the_next_step_is_to_finish(organiser, running):
    for entry in tournaments.entries_of(running):
        withdraw(None, entry)
    assert "Too few entries are left" in organiser.get("tournament-control", running)
    assert "is finished" in organiser.post("tournament-finish", running)


def test_failed_bot_matches_are_shown_and_run_again(organiser, club):
    tournament = tournaments.bot_tournament(club=club)
    assert "playing round 1 of 1" in organiser.post("tournament-pair", tournament, number=1)
    matches_of(tournament).update(status=Match.Status.FAILED)
    assert "could not play 2 matches" in organiser.get("tournament-control", tournament)
    admin = Reader(factories.make_user(admin=True))
    assert "could not play" not in admin.post("tournament-retry", tournament)


def test_queries_do_not_grow_with_the_field(organiser, club):
    def counts(size):
        tournament = tournaments.people_tournament(size, club=club, check_in=True)
        tournament.entries.update(checked_in=True)
        tournaments.play_round(tournament)
        pair_next_round(None, tournament)
        pages = [
            (f"tournament-{name}", tournament) for name in ("control", "desk", "links", "swap")
        ]
        pages += [("round-scores", tournament, 2), ("entry-link", tournament.entries.first().token)]
        # A browser that remembers the last private link would cost one query more.
        organiser.client.cookies.pop(LINKS_COOKIE, None)
        found = []
        for page in pages:
            with CaptureQueriesContext(connection) as queries:
                organiser.get(*page)
            found.append(len(queries))
        return found

    assert counts(6) == counts(24)

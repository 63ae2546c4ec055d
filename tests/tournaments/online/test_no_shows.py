"""A tournament's table does not wait for ever for a player who does not come."""

from datetime import timedelta

import pytest
from django.utils import timezone

from games.models import Table
from games.online.actions import leave_seat, sit
from games.online.clock import Clock, stop_waiting_for_players
from tests.support.evening import clear, online, paired
from tests.support.factories import make_user
from tests.support.online import age_tables, play_match, wait
from tournaments.history.progress import matches_of
from tournaments.registry import formats_for

pytestmark = pytest.mark.django_db


def come(table, seats):
    for seat in seats:
        sit(None, table, seat, token=table.seats.get(seat=seat).token)
    return table


def seated(table):
    return set(table.seats.filter(arrived=True).values_list("seat", flat=True))


@pytest.mark.parametrize("format", formats_for("people"))
def test_a_side_that_does_not_come_forfeits_except_in_a_league(format):
    evening = online(format, 6 if format == "pools" else 4)
    evening.pair()
    table = come(Table.objects.earliest("match"), "NS")
    assert seated(wait(table, minutes=9)) == {"N", "S"} and not table.is_finished
    match = matches_of(evening.tournament).get(table=wait(table, minutes=1))
    if format == "league":
        assert not match.is_finished and not seated(table)
    else:
        assert (match.forfeit, match.winner) == ("EW", "NS")


def test_the_wait_runs_from_when_a_side_is_complete_and_the_other_cannot_stretch_it(client):
    evening = paired()
    table = come(evening.match(1).table, "E")
    come(wait(table, minutes=8), "W")
    come(wait(table, minutes=8), "N")
    assert "the other forfeits" in client.get(table.get_absolute_url()).text
    leave_seat(table, "N")
    wait(come(table, "N"), minutes=2)
    assert evening.match(1).forfeit == "NS"
    assert "Bob 1 did not come" in client.get(table.get_absolute_url()).text


def test_with_neither_side_complete_everybody_gets_up_and_can_come_again():
    evening = paired()
    table = wait(come(evening.match(1).table, "NE"), minutes=10)
    assert not seated(table) and table.due_at is None
    assert not come(table, "SW").is_playing and come(table, "NE").is_playing


def test_nobody_forfeits_before_the_announced_start(client):
    evening = paired(starts_at=timezone.now() + timedelta(hours=3))
    table = come(evening.match(1).table, "NS")
    assert "nobody forfeits" in client.get(table.get_absolute_url()).text
    assert not seated(wait(table, minutes=10)) and not evening.match(1).is_finished


def test_nobody_forfeits_while_playing_at_another_table():
    evening = paired()
    first = evening.match(1)
    for number in (1, 3):
        evening.record(number, forfeit="EW")
    evening.pair((2, 3), (1, 4))
    playing = play_match(evening.match(2), cards=1)
    first.refresh_from_db()
    clear(first)
    table = come(Table.objects.get(match=first), "NS")
    Table.objects.filter(pk=playing.pk).update(due_at=None)
    assert not wait(table, minutes=10).is_finished and not seated(table)


def test_a_player_who_comes_as_the_time_runs_out_is_not_forfeited():
    evening = paired()
    table = come(evening.match(1).table, "NSE")
    age_tables(minutes=10)
    as_the_clock_read_it = Table.objects.get(pk=table.pk)
    come(table, "W")
    stop_waiting_for_players(as_the_clock_read_it)
    assert evening.match(1).table.is_playing and len(seated(table)) == 4


def test_a_restart_gives_the_wait_back():
    table = come(paired().match(1).table, "NS")
    age_tables(hours=1)
    Clock().tick()
    assert not wait(table, minutes=9).is_finished and wait(table, minutes=1).is_finished


def test_an_organiser_can_clear_the_forfeit_and_the_table_keeps_the_rounds_cards():
    evening = paired()
    wait(come(evening.match(1).table, "NS"), minutes=10)
    clear(evening.match(1))
    assert play_match(evening.match(1)).seed == evening.match(3).seed


def test_a_match_page_leads_only_its_own_players_to_their_seat(client):
    match, user = paired().match(1), make_user()
    client.force_login(user)
    table = match.table.get_absolute_url()
    assert table not in client.get(match.get_absolute_url()).text
    match.table.seats.filter(seat="N").update(user=user)
    assert table in client.get(match.get_absolute_url()).text

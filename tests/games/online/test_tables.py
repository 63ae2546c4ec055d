import json
import re

import pytest

from clubs.models import Player
from engine import DECK, SEATS, MatchRecord, verify_record
from games.actions import tables
from games.card_table.records import record_of
from games.models import Match, Table
from games.online.cards import match_of
from tests.factories import api_client, make_club, make_user
from tests.online import NAMES, play_on

pytestmark = pytest.mark.django_db
TABLES = "/api/v1/tables/"


class Visit:
    """One table, through the API."""

    def __init__(self, **options):
        self.client = api_client()
        self.id = self.client.post(TABLES, {"target": 1, **options}).json()["id"]
        self.tokens = {}

    def get(self, seat=None, route=""):
        return self.client.get(f"{TABLES}{self.id}/{route}", headers=self._headers(seat))

    def post(self, by, route, **data):
        return self.client.post(f"{TABLES}{self.id}/{route}/", data, headers=self._headers(by))

    def sit(self, seats="NESW"):
        for seat in seats:
            self.tokens[seat] = self.post(None, "sit", seat=seat, name=NAMES[seat]).json()["token"]
        return self

    def _headers(self, seat):
        return {"Seat-Token": self.tokens[seat]} if seat else {}


def cards_in(answer):
    return set(re.findall(r'"(\w\w)"', json.dumps(answer.json()))) & set(DECK)


def test_nobody_is_told_a_card_that_they_may_not_know_at_any_position():
    visit = Visit().sit("NES")
    assert not cards_in(visit.get("N"))
    visit.sit("W")
    while (table := Table.objects.get()).is_playing:
        deal = match_of(table).deal
        for seat in (*SEATS, None):
            answer = visit.get(seat)
            known = {*deal.plays, *(deal.hand(seat) if seat else ())}
            assert cards_in(answer) == cards_in(answer) & known
            assert not any(secret in answer.text for secret in (table.seed, *visit.tokens.values()))
        assert visit.get(route="record/").status_code == 409
        view = visit.get(table.turn).json()["view"]
        assert view == match_of(table).view(table.turn).to_json()
        played = visit.post(table.turn, "play", card=view["legal"][-1], position=table.position)
        assert played.json()["position"] == table.position + 1
    verify_record(MatchRecord.from_json(visit.get(route="record/").json()))
    assert not Match.objects.exists()


def test_a_repeat_and_a_card_out_of_turn_play_nothing():
    visit = Visit().sit()
    turn = visit.get().json()["turn"]
    move = {"card": visit.get(turn).json()["view"]["legal"][0], "position": 0}
    assert visit.post(SEATS[SEATS.index(turn) - 1], "play", **move).json()["code"] == "turn"
    assert visit.post(None, "play", **move).status_code == 401
    assert [visit.post(turn, "play", **move).status_code for _ in range(2)] == [200, 409]
    assert visit.get().json()["position"] == 1


def club_table():
    club = make_club()
    table = tables.open_table(None, "someone", club, target=1)
    for seat in "SWNE":
        user = make_user()
        Player.objects.create(club=club, name=NAMES[seat], user=user)
        tables.sit(user, table, seat)
    return table


def test_four_of_a_clubs_players_make_a_rated_friendly_with_its_cards(client):
    match = play_on(club_table()).match
    assert (match.mode, match.rated, match.is_finished) == ("online", True, True)
    record = record_of(Match.objects.get())
    verify_record(record)
    assert (record.seats, record.winner) == (NAMES, match.winner)
    assert client.get(match.get_absolute_url()).status_code == 200

import json

import pytest

from club_year.people.actions import merge_players
from clubs.models import Player
from common.errors import Conflict, Invalid
from engine import MatchRecord
from engine.dealing import deal_hands
from engine.verify import verify_record
from games.models import Table
from games.scoring.sheets import Sheet
from tests.support import factories
from tests.support.evening import clear, online, paired
from tests.support.online import play_match
from tournaments.entries.attendance import withdraw
from tournaments.entries.changes import renew_link, replace_player
from tournaments.history.progress import matches_of
from tournaments.registry import formats_for
from tournaments.results.actions import record_result
from tournaments.rounds.actions import finish_tournament, undo_round
from tournaments.rounds.seating import swap_entries
from tournaments.setup.actions import create_tournament, delete_tournament

pytestmark = pytest.mark.django_db


def records(client, evening):
    lines = b"".join(client.get(f"/api/v1/tournaments/{evening.pk}/records/").streaming_content)
    return [MatchRecord.from_json(json.loads(line)) for line in lines.splitlines()]


@pytest.mark.parametrize("format", formats_for("people"))
def test_any_format_plays_itself_out_on_cards_that_can_be_proved(client, format):
    evening = online(format, 6 if format == "pools" else 4)
    while not evening.tournament.is_finished:
        evening.pair()
        for match in matches_of(evening.tournament).exclude(status="finished"):
            play_match(match)
    tournament, played = evening.tournament, records(client, evening)
    assert len(played) == matches_of(tournament).count() > 0
    for record in played:
        verify_record(record, tournament.seed_hash)
    sets = len(played) if format == "league" else tournament.rounds.count()
    assert len({record.seed for record in played}) == sets


def test_a_round_is_hidden_by_every_route_until_it_is_over(client):
    evening = paired(ranking="field")
    table, match = play_match(evening.match(1)), evening.match(1)
    assert match.is_finished and match.seed == evening.match(3).seed
    guarded = [
        f"/api/v1/matches/{match.pk}/record/",
        f"/api/v1/tables/{table.pk}/record/",
        f"/api/v1/tournaments/{evening.pk}/rounds/1/deals/",
    ]
    deal_page = f"/tournaments/{evening.pk}/rounds/1/deals/1/"

    def shown():
        return [
            *(client.get(url).status_code == 200 for url in guarded),
            bool(records(client, evening)),
            bool(client.get(f"/api/v1/matches/{match.pk}/").json()["deals"]),
            bool(client.get(f"/api/v1/tables/{table.pk}/").json()["recent"]),
            "Dealer" in client.get(deal_page).text,
            "Dealer" in client.get(match.get_absolute_url()).text,
            evening.rows[1].merit + evening.rows[2].merit > 0,
        ]

    assert not any(shown())
    assert "So far" not in client.get(match.get_absolute_url()).text
    play_match(evening.match(3))
    assert all(shown())
    hands = client.get(guarded[2]).json()["results"][0]["hands"]
    assert set(hands["N"]) == set(deal_hands(match.seed, 1)["N"])
    assert client.get(f"/api/v1/tournaments/{evening.pk}/").json()["seed"] is None


def test_the_field_ranks_as_worked_out_by_hand(client):
    evening = paired(11, deals_per_match=2, ranking="field")
    for number, made in {1: (40, 20), 3: (35, 30), 5: (35, 25)}.items():
        play_match(evening.match(number))
        evening.record(number, deals=tuple((ns, 65 - ns) for ns in made))
    evening.record(7, deals=((61, 4), (61, 4)))
    evening.record(9, forfeit="EW")
    # North-South's matchpoints are 4+0, 1+4 and 1+2. Three tables of five compare, so m counts
    # as (m + 1) × 5/3 − 1, of 8 a deal. Then paper, a forfeit and a bye.
    high, low = pytest.approx(725 / 12), pytest.approx(475 / 12)
    expected = [50, 50, high, low, low, high, 50, 50, 60, 0, 50]
    assert [row.merit for _, row in sorted(evening.rows.items())] == expected
    rows = client.get(f"/api/v1/tournaments/{evening.pk}/standings/").json()["results"]
    assert [row["percentage"] for row in rows] == [high, high, 60, *[50] * 5, low, low, 0]
    deals = client.get(f"/api/v1/tournaments/{evening.pk}/rounds/1/deals/").json()["results"]
    shares = [table["percentages"][0] for table in deals[0]["tables"]]
    assert shares == pytest.approx([275 / 3, 175 / 6, 175 / 6], abs=0.01)
    assert len(records(client, evening)) == 3


def test_a_round_that_is_paired_again_gets_new_cards():
    evening = paired()
    seed = play_match(evening.match(1), cards=3).seed
    undo_round(None, evening.tournament, 1)
    evening.pair()
    assert Table.objects.count() == 2 and not Table.objects.filter(seed=seed).exists()


def test_a_redrawn_table_keeps_the_cards_only_if_its_players_have_not_seen_them():
    evening = paired(6)
    seed = evening.match(5).seed
    swap_entries(None, evening.tournament, evening.entry(1), evening.entry(3))
    assert evening.match(1).seed == evening.match(3).seed == seed
    play_match(evening.match(1), cards=0)
    swap_entries(None, evening.tournament, evening.entry(1), evening.entry(3))
    assert len({evening.match(number).table.seed for number in (1, 3, 5)}) == 3


def test_a_cleared_match_is_played_again_on_cards_that_its_players_have_not_seen():
    evening = paired()
    seed = evening.match(1).seed
    evening.record(1, forfeit="NS")
    assert evening.match(1).table.closed
    clear(evening.match(1))
    assert evening.match(1).table.seed == seed and evening.match(1).table.status == "waiting"
    play_match(evening.match(1))
    clear(evening.match(1))
    assert evening.match(1).table.seed == evening.match(1).seed != seed
    evening.record(3, forfeit="NS")
    play_match(evening.match(1))
    clear(evening.match(3))
    assert evening.match(3).table.seed not in (seed, evening.match(1).seed)


def test_nothing_is_dealt_once_the_seed_is_published():
    evening = online("knockout", 2)
    evening.pair()
    play_match(evening.match(1))
    with pytest.raises(Conflict, match="seed has been published"):
        clear(evening.match(1))
    evening.score(2, 40)
    assert evening.ranks == [2, 1] and evening.tournament.published_seed


def test_finishing_early_stops_the_tables_and_shows_what_was_played(client):
    evening = paired()
    play_match(evening.match(1))
    play_match(evening.match(3), cards=5)
    finish_tournament(None, evening.tournament, abandon_unplayed=True)
    assert evening.match(3).table.closed
    (record,) = records(client, evening)
    verify_record(record, evening.tournament.seed_hash)
    delete_tournament(None, evening.tournament)
    assert not Table.objects.exists()


def test_a_withdrawal_stops_its_table():
    evening = paired()
    play_match(evening.match(1), cards=2)
    withdraw(None, evening.entry(1))
    assert evening.match(2).table.closed and evening.match(2).forfeit


def test_an_entrys_link_leads_to_its_own_seats_and_follows_changes(client):
    evening = paired()

    def own_links():
        page = client.get(evening.entry(1).private_path).text
        seats = evening.match(1).table.seats.all()
        return {seat.player.name: seat.token for seat in seats if seat.private_path in page}

    first = own_links()
    assert first.keys() == {"Ann 1", "Bob 1"}
    replace_player(None, evening.entry(1), evening.entry(1).players[0], "Zoe")
    second = own_links()
    assert second["Bob 1"] == first["Bob 1"] and second["Zoe"] != first["Ann 1"]
    renew_link(None, evening.entry(1))
    assert not set(own_links().values()) & set(second.values())
    entry = evening.entry(1)
    seats = client.get(f"/api/v1/entries/{entry.pk}/seats/", headers={"Entry-Token": entry.token})
    assert {seat["token"] for seat in seats.json()["results"]} == set(own_links().values())


def test_a_merged_player_keeps_the_seat(client):
    evening = paired()
    seat = evening.match(1).table.seats.get(player__name="Ann 1")
    merge_players(None, seat.player, Player.objects.create(club=evening.club, name="Anne"))
    assert seat.private_path in client.get(evening.entry(1).private_path).text


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"kind": "bots", "format": "swiss"}, "It is for people"),
        ({"ranking": "field", "mode": "table", "deals_per_match": 4}, "Only online"),
        ({"ranking": "field", "format": "league", "deals_per_match": 4}, "its own cards"),
        ({"ranking": "field"}, "number of deals"),
    ],
)
def test_options_that_do_not_fit_are_refused(options, words):
    with pytest.raises(Invalid, match=words):
        create_tournament(None, factories.make_club(), **{"name": "A", "mode": "online", **options})


def test_a_table_says_the_result_that_stands(client):
    evening = paired()
    url = f"/api/v1/tables/{play_match(evening.match(1)).pk}/"
    play_match(evening.match(3))
    played, match = client.get(url).json(), evening.match(1)
    assert not played["corrected"]
    ns, ew = played["score"]["NS"], played["score"]["EW"]
    record_result(None, match, Sheet(totals=(ew, ns)), match.revision)
    stands = client.get(url).json()
    assert {played["winner"], stands["winner"]} == {"NS", "EW"}
    assert stands["corrected"] and stands["score"] == {"NS": ew, "EW": ns}
    assert stands["revision"] > played["revision"]
    record_result(None, match, Sheet(forfeit="both"), match.revision)
    assert client.get(url).json()["winner"] is None

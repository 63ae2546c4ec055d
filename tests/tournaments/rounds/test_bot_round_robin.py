import json

import pytest
from click.testing import CliRunner

from games.models import Match
from ratings.rankings.lookup import team_ratings
from sixtyfive.cli import main
from sixtyfive.workers.work import drain, sweep
from tests.support import factories, tournaments
from tournaments.history.loading import History
from tournaments.history.pairings import LegState, PairingState
from tournaments.rounds import bot_matches
from tournaments.rounds.actions import finish_tournament, pair_next_round
from tournaments.standings import overall_standings

pytestmark = pytest.mark.django_db
THREE = (("steady", "steady"), ("steady", "random"), ("random", "random"))


def test_rounds_follow_by_themselves_and_the_stronger_team_is_ranked_and_rated_first():
    tournament = tournaments.play_out(tournaments.bot_tournament(THREE, matches_per_pairing=10))
    history = History.of(tournament)
    assert (tournament.status, history.last_round) == ("finished", 3)
    rows = overall_standings(history)
    assert [row.played for row in rows] == [2, 2, 2]
    strong, _, weak = (entry.team for entry in tournaments.entries_of(tournament))
    ranks = {history.entries[row.entry].team: row.rank for row in rows}
    assert ranks[strong] <= ranks[weak]
    ratings = team_ratings([strong, weak])
    assert ratings[strong.pk] > ratings[weak.pk]


def test_each_set_of_cards_is_played_twice_with_the_sides_swapped():
    tournaments.play_out(tournaments.bot_tournament(matches_per_pairing=4))
    one, two, three, four = Match.objects.order_by("leg__number")[:4]
    assert one.seed == two.seed != three.seed == four.seed
    assert (one.ns, one.ew) == (two.ew, two.ns)
    assert one.logs.first().hands == two.logs.first().hands


def test_two_sides_that_play_identically_still_get_a_winner():
    tournament = tournaments.play_out(tournaments.bot_tournament([("steady", "steady")] * 2))
    (pairing,) = History.of(tournament).pairings
    assert (len(pairing.legs), sorted(pairing.wins)) == (3, [1, 2])
    assert tournament.is_finished and len(pairing.winners) == 1


@pytest.mark.parametrize(
    ("first", "second", "winners"),
    [
        (("NS", 5, 4, 290, 295), ("EW", 4, 5, 295, 290), (1,)),
        (("NS", 5, 4, 320, 265), ("NS", 5, 3, 261, 259), (2,)),
        (("NS", 5, 3, 270, 250), ("NS", 5, 3, 269, 251), (1,)),
        (("NS", 5, 3, 270, 250), ("NS", 5, 3, 270, 250), ()),
    ],
    ids=["matches", "victory points", "points", "level"],
)
def test_what_a_pairing_goes_to(first, second, winners):
    legs = [
        LegState(n, n, n == 2, "finished", winner, "", "", ns, ew, 8, *points)
        for n, (winner, ns, ew, *points) in enumerate((first, second), 1)
    ]
    assert PairingState(1, 1, "main", 1, "", None, 2, (1,), (2,), legs).winners == winners


def test_cards_and_seed_stay_hidden_until_every_match_on_them_is_played(client):
    tournament = tournaments.bot_tournament()
    about = f"/api/v1/tournaments/{tournament.pk}/"
    published_hash = client.get(about).json()["seed_hash"]
    pair_next_round(None, tournament)
    bot_matches.play_next_match()
    played = Match.objects.get(status="finished")

    hidden = client.get(f"/api/v1/matches/{played.pk}/record/")
    assert (hidden.status_code, hidden.json()["code"]) == (409, "hidden")
    assert client.get(f"{about}records/").getvalue() == b""
    for url in (
        about,
        tournament.get_absolute_url(),
        played.get_absolute_url(),
        "/api/v1/matches/",
    ):
        page = client.get(url).text
        assert tournament.seed not in page and played.seed not in page

    drain()
    assert client.get(about).json()["seed"] == tournament.seed
    record = client.get(f"/api/v1/matches/{played.pk}/record/").json()
    assert (record["seed"], record["fair_cards"]["hash"]) == (played.seed, published_hash)


def test_the_downloaded_records_verify_against_the_hash_published_before_play(client, tmp_path):
    tournament = tournaments.play_out(tournaments.bot_tournament(THREE))
    file = tmp_path / "records.jsonl"
    file.write_bytes(client.get(f"/api/v1/tournaments/{tournament.pk}/records/").getvalue())
    assert (
        len([json.loads(line) for line in file.read_text().splitlines()]) == Match.objects.count()
    )

    def verify(published):
        return CliRunner().invoke(main, ["verify", "--hash", published, str(file)]).exit_code

    assert (verify(tournament.seed_hash), verify("0" * 64)) == (0, 1)


def test_the_sweeper_pairs_a_round_that_a_dead_worker_did_not(monkeypatch):
    tournament = tournaments.bot_tournament(THREE)
    pair_next_round(None, tournament)
    with monkeypatch.context() as patch:
        patch.setattr(bot_matches, "advance", lambda _: None)
        drain()
    for _ in range(2):
        sweep()
        assert tournament.rounds.count() == 2 or History.of(tournament).awaited
        assert tournaments.unplayed(tournament)
    drain()
    tournament.refresh_from_db()
    assert (tournament.status, tournament.rounds.count()) == ("finished", 3)


def test_finishing_early_plays_nothing_more_on_the_published_seed():
    tournament = tournaments.bot_tournament(THREE)
    pair_next_round(None, tournament)
    bot_matches.play_next_match()
    finish_tournament(None, tournament, abandon_unplayed=True)
    sweep()
    drain()
    assert list(Match.objects.values_list("status", flat=True)) == ["finished"]


def test_nobody_can_type_a_bots_result():
    tournament = tournaments.bot_tournament()
    pair_next_round(None, tournament)
    api = factories.api_client(factories.make_user(admin=True))
    url = f"/api/v1/matches/{tournaments.unplayed(tournament)[0].pk}/result/"
    assert api.put(url, {"victory_points": [5, 0]}).status_code == 409

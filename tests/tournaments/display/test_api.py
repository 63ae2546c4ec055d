"""Reading the standings by API."""

import pytest

from games.scoring.sheets import Sheet
from tests.support import tournaments
from tournaments.ranking.tiebreaks import TIEBREAKS
from tournaments.results.actions import record_result


def test_rows_show_how_their_tie_breaks_add_up(client, tournament, about):
    for _ in range(2):
        tournaments.play_round(tournament)
    rows = client.get(f"{about}standings/").json()["results"]
    assert sum(row["score"] for row in rows) == 6
    assert [row["rank"] for row in rows] == sorted(row["rank"] for row in rows)
    for row in rows:
        assert list(row["tiebreaks"]) == tournament.tiebreaks
        assert row["tiebreaks"]["buchholz"] == sum(t["value"] for t in row["terms"]["buchholz"])
    page = client.get(f"{about}standings/", {"page_size": 2, "page": 2}).json()
    assert (page["count"], page["results"]) == (5, rows[2:4])


def test_an_unchanged_poll_is_a_304_of_one_query(client, about, match, django_assert_num_queries):
    url = f"{about}standings/"
    seen = {"If-None-Match": client.get(url)["ETag"]}
    with django_assert_num_queries(1):
        assert client.get(url, headers=seen).status_code == 304
    record_result(None, match, Sheet(victory_points=(5, 0)))
    assert client.get(url, headers=seen).json()["results"][0]["score"] == 1


@pytest.mark.parametrize("format", ["round_robin", "pools", "knockout"])
def test_any_format_of_teams_takes_any_tie_break(client, club, format):
    tournament = tournaments.people_tournament(5, format, club, tiebreaks=list(TIEBREAKS))
    tournaments.play_out(tournament)
    rows = client.get(f"/api/v1/tournaments/{tournament.pk}/standings/").json()["results"]
    assert [tuple(row["tiebreaks"]) for row in rows] == [TIEBREAKS] * 5

"""A latecomer's starting score is in the unit that ranks."""

from importlib import import_module

import pytest
from django.apps import apps

from common.errors import Conflict, Invalid
from tests.support import factories
from tests.support.evening import Evening
from tournaments.entries.changes import update_entry
from tournaments.models import Entry
from tournaments.setup.actions import update_tournament

pytestmark = pytest.mark.django_db

OPTIONS = {
    "wins": {},
    "points": {"deals_per_match": 8},
    "field": {"deals_per_match": 8, "mode": "online"},
}


def ranked_on(ranking, format="swiss"):
    return Evening(format, 4, ranking=ranking, planned_rounds=3, **OPTIONS[ranking])


def after_a_round(ranking):
    evening = ranked_on(ranking)
    evening.pair((1, 2), (3, 4))
    if ranking == "wins":
        evening.finish_round()
    else:
        evening.score(1, 300)
        evening.score(3, 270)
    return evening


def test_starting_points_add_to_the_total_and_to_no_tie_break():
    evening = after_a_round("points")
    evening.enter(starting_score=260)
    assert (evening.rows[5].points, evening.rows[5].rank) == (260, 3)
    evening.pair((1, 5), (2, 3), (4,))
    evening.score(5, 280)
    assert (evening.rows[5].points, evening.rows[5].score) == (540, 1)
    tiebreaks = {number: row.tiebreaks for number, row in evening.rows.items()}
    update_entry(None, evening.entry(5), starting_score=0)
    assert {n: row.tiebreaks for n, row in evening.rows.items()} == tiebreaks
    assert (evening.rows[1].tiebreaks["buchholz"], evening.rows[5].points) == (1, 280)


def test_a_starting_percentage_counts_for_the_rounds_before_the_first():
    evening = after_a_round("field")
    evening.enter(starting_score=40)
    assert evening.rows[5].merit == 40
    evening.pair((1, 5), (2, 3), (4,))
    evening.score(5, 280), evening.score(2, 280)
    assert evening.rows[5].merit == (40 + 50) / 2
    evening.pair((1, 3), (2, 4))
    evening.score(1, 280), evening.score(2, 280)
    assert evening.rows[5].merit == (40 + 50 + 0) / 3


@pytest.mark.parametrize(
    ("ranking", "title", "good", "bad"),
    [
        ("wins", "Starting score", 1.5, [260, 0.25]),
        ("points", "Starting points", 260, [0.5, 100_000]),
        ("field", "Starting percentage", 47.25, [101]),
    ],
)
def test_the_pages_and_the_api_take_it_in_that_unit(client, ranking, title, good, bad):
    evening = after_a_round(ranking)
    organiser = factories.make_user(club=evening.club)
    api, entries = factories.api_client(organiser), f"/api/v1/tournaments/{evening.pk}/entries/"
    for score in (*bad, -1):
        with pytest.raises(Invalid):
            update_entry(None, evening.entry(1), starting_score=score)
        given = {"players": ["Cy", "Di"], "starting_score": score}
        assert "starting_score" in api.post(entries, given, format="json").data
    made = api.post(entries, given | {"starting_score": good}, format="json").data
    changed = api.patch(f"/api/v1/entries/{made['id']}/", {"starting_score": good}, format="json")
    assert made["starting_score"] == changed.data["starting_score"] == good
    assert title in client.get(f"/tournaments/{evening.pk}/entries/{made['id']}/").text
    client.force_login(organiser)
    for page in f"/tournaments/{evening.pk}/control/entries/", f"/entries/{made['id']}/edit/":
        assert title in client.get(page).text


def test_the_ranking_cannot_change_under_a_starting_score():
    evening = ranked_on("points")
    update_entry(None, evening.entry(1), starting_score=260)
    with pytest.raises(Conflict, match="starting score"):
        update_tournament(None, evening.tournament, ranking="wins")
    update_entry(None, evening.entry(1), starting_score=0)
    update_tournament(None, evening.tournament, ranking="wins")


def test_stored_halves_become_whole_points_only_where_points_rank():
    evenings = [ranked_on(ranking) for ranking in OPTIONS]
    Entry.objects.filter(pk__in=[one.ids[0] for one in evenings]).update(starting_score=1.5)
    import_module("tournaments.migrations.0020_whole_starting_points").round_up(apps, None)
    assert [one.entry(1).starting_score for one in evenings] == [1.5, 2, 1.5]
    assert evenings[1].rows[1].points == 2

from club_year.seasons.queries import Result, add_up
from clubs.models import Player
from tournaments.models import Season, Tournament


def season_table(places, points, **rules):
    """The table of these places, which are by tournament and then by player."""
    results = {}
    for tournament, placed in places.items():
        for player, place in placed.items():
            own = results.setdefault(Player(pk=player), {})
            own[Tournament(pk=tournament)] = Result(place, 0, 0)
    return add_up(Season(points=points, **rules), results)


def totals(rows):
    return [(row.rank, row.player.pk, row.points) for row in rows]


def test_a_shared_place_gives_its_points_to_all_and_lower_places_the_rest():
    rows = season_table({1: {7: 1, 8: 2, 9: 2, 6: 4}}, [10, 6, 4], other_points=1)
    assert totals(rows) == [(1, 7, 10), (2, 8, 6), (2, 9, 6), (4, 6, 1)]


def test_only_the_best_results_count_and_of_two_equal_the_earlier():
    places = {1: {7: 2, 8: 1}, 2: {7: 1}, 3: {7: 2}}
    assert totals(season_table(places, [10, 6])) == [(1, 7, 22), (2, 8, 10)]
    rows = season_table(places, [10, 6], best=2)
    assert totals(rows) == [(1, 7, 16), (2, 8, 10)]
    assert [finish.counted for finish in rows[0].finishes.values()] == [True, True, False]

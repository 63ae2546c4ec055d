import json
from collections import Counter
from itertools import combinations, permutations

import pytest

from tournaments.pairing.berger import berger_round, home_and_away, round_robin_rounds


def schedule(size, double=False):
    seeded = range(1, size + 1)
    return [berger_round(seeded, n + 1) for n in range(round_robin_rounds(size, double=double))]


@pytest.mark.reference
@pytest.mark.parametrize("size", range(3, 17))
def test_it_gives_the_published_tables(size, reference_data):
    published = json.loads((reference_data / "berger.json").read_text())[str(size + size % 2)]
    assert [[list(pair) for pair in draw.pairs] for draw in schedule(size)] == [
        [pair for pair in pairs if size + 1 not in pair] for pairs in published
    ]


def test_all_meet_once_and_sit_out_alike():
    for size in range(2, 41):
        field, draws = list(range(1, size + 1)), schedule(size)
        met = sorted(tuple(sorted(pair)) for draw in draws for pair in draw.pairs)
        assert met == list(combinations(field, 2))
        assert all(sorted(sum(draw.pairs, draw.byes)) == field for draw in draws)
        assert sorted(bye for draw in draws for bye in draw.byes) == (field if size % 2 else [])


@pytest.mark.parametrize("size", [2, 3, 6, 9])
def test_a_double_round_robin_swaps_the_sides(size):
    met = Counter(pair for draw in schedule(size, double=True) for pair in draw.pairs)
    assert met == Counter(permutations(range(1, size + 1), 2))


def test_no_league_has_three_home_or_away_matches_running():
    for size in range(2, 51):
        pairs = [pair for draw in home_and_away(range(size), True) for pair in draw.pairs]
        assert sorted(pairs) == list(permutations(range(size), 2))
        for entry in range(size):
            run = "".join("HA"[pair.index(entry)] for pair in pairs if entry in pair)
            assert "HHH" not in run and "AAA" not in run


def test_one_entry_has_no_rounds():
    assert round_robin_rounds(1) == 0
    with pytest.raises(ValueError, match="two entries"):
        berger_round([7], 1)

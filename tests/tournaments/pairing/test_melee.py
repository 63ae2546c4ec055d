from collections import Counter
from itertools import permutations, product

import pytest

from tournaments.pairing.melee import pair_melee


def play(size, rounds, seed=0):
    history = []
    for played in range(rounds):
        history.append(pair_melee(range(size), history, rounds - played, seed))
    return history


def partners(history):
    return Counter(frozenset(side) for draw in history for table in draw.tables for side in table)


def opponents(history):
    tables = [table for draw in history for table in draw.tables]
    return Counter(frozenset(pair) for table in tables for pair in product(*table))


@pytest.mark.parametrize("size", [*range(4, 20), 39, 203, 1003])
def test_everybody_is_placed_and_sitting_out_goes_round(size):
    rests = Counter(dict.fromkeys(range(size), 0))
    for draw in play(size, 6):
        seated = [player for ns, ew in draw.tables for player in ns + ew]
        assert sorted([*seated, *draw.sitting_out]) == list(range(size))
        assert len(draw.tables) == size // 4
        rests.update(draw.sitting_out)
        assert max(rests.values()) - min(rests.values()) <= 1


@pytest.mark.parametrize(
    ("size", "rounds"), [(4, 3), (5, 5), (6, 7), (7, 10), (8, 7), (9, 9), (12, 11)]
)
def test_partners_are_new_for_as_long_as_arithmetic_allows(size, rounds):
    for seed in range(3):
        assert max(partners(play(size, rounds, seed)).values()) == 1


def test_partners_repeat_only_once_all_have_been_partners():
    history = play(4, 6)
    assert set(partners(history[:3]).values()) == {1}
    assert set(partners(history).values()) == {2}


@pytest.mark.parametrize(("size", "rounds"), [(16, 4), (24, 5), (100, 8)])
def test_opponents_do_not_repeat_where_there_is_room(size, rounds):
    assert max(opponents(play(size, rounds)).values()) == 1


def test_eight_players_get_the_fewest_repeated_opponents_possible():
    history = play(8, 3)
    used, met = partners(history), opponents(history)

    def repeats(tables):
        return sum(met[frozenset(pair)] ** 2 for table in tables for pair in product(*table))

    seatings = (((p[:2], p[2:4]), (p[4:6], (p[6], 7))) for p in permutations(range(7)))
    best = min(repeats(s) for s in seatings if not any(frozenset(x) in used for x in s[0] + s[1]))
    assert repeats(pair_melee(range(8), history).tables) == best


def test_a_late_arrival_plays_at_once():
    for seed in range(10):
        assert 9 not in pair_melee(range(10), play(9, 2, seed), 2, seed).sitting_out


def test_the_seed_decides_the_draw():
    assert play(12, 3, "a") == play(12, 3, "a") != play(12, 3, "b")


def test_three_players_make_no_table():
    assert pair_melee([1, 2, 3], []).tables == ()


def test_a_very_large_room_gets_new_partners_and_seats_those_who_just_came():
    history = play(999, 8)
    newcomers = range(999, 1999)
    history.append(pair_melee(range(1999), history))
    assert max(partners(history).values()) == 1
    assert len(history[-1].sitting_out) == 3
    assert set(history[-1].sitting_out).isdisjoint(newcomers)

"""Each draw against every other that there could have been."""

from collections import Counter
from random import Random

import pytest

from tournaments.pairing.clubmates import pools_apart, seeds_apart
from tournaments.pairing.knockout import seed_order
from tournaments.pairing.matching import unordered
from tournaments.pairing.pools import split_into_pools
from tournaments.pairing.swiss import as_neighbours, pair_swiss

BYE = -1


def random_clubs(rng, size):
    names = rng.choice(["AB", "AAB-", "ABC", "AAAB", "ABCD-"])
    return {entry: club for entry in range(size) if (club := rng.choice(names)) != "-"}


def clubmates(pairs, clubs):
    return sum(a in clubs and clubs[a] == clubs.get(b) for a, b in pairs)


def matchings(entries):
    if not entries:
        yield []
    for other in entries[1:]:
        for rest in matchings([entry for entry in entries[1:] if entry != other]):
            yield [unordered(entries[0], other), *rest]


@pytest.mark.parametrize("on_points", [False, True])
def test_a_swiss_round_has_the_fewest_clubmates_and_no_rematch(on_points):
    rng = Random(1)
    for _ in range(60):
        size = rng.randint(5, 10)
        clubs, history, met = random_clubs(rng, size), [], set()
        for _round in range(3):
            ranked = rng.sample(range(size), size)
            scores = as_neighbours(ranked) if on_points else {e: rng.randint(0, 2) for e in ranked}
            draw = pair_swiss(ranked, scores, history, 1, clubs)
            fresh = [m for m in matchings([*range(size), *[BYE] * (size % 2)]) if met.isdisjoint(m)]
            if fresh:
                assert not draw.rematches
                assert not any(set(draw.byes) & set(past.byes) for past in history)
                assert clubmates(draw.pairs, clubs) == min(clubmates(m, clubs) for m in fresh)
            history.append(draw)
            met |= {unordered(*pair) for pair in draw.pairs} | {(BYE, e) for e in draw.byes}


@pytest.mark.parametrize(("clubs", "size", "rounds"), [(4, 2, 6), (3, 4, 7), (2, 100, 2)])
def test_a_swiss_keeps_clubmates_apart_to_its_last_round(clubs, size, rounds):
    rng, history = Random(2), []
    club_of = {entry: f"Club {entry // size}" for entry in range(clubs * size)}
    for left in range(rounds, 0, -1):
        # The worst case: each club's entries stand together.
        ranked = sorted(club_of, key=lambda entry: (club_of[entry], rng.random()))
        history.append(pair_swiss(ranked, as_neighbours(ranked), history, left, club_of))
        assert not history[-1].rematches
        assert not clubmates(history[-1].pairs, club_of)


def test_each_club_is_spread_evenly_over_the_pools():
    rng = Random(3)
    for _ in range(300):
        size = rng.randint(4, 30)
        count, clubs = rng.randint(1, size // 2), random_clubs(rng, size)
        pools, usual = pools_apart(range(size), count, clubs), split_into_pools(range(size), count)
        assert list(map(len, pools)) == list(map(len, usual))
        assert sorted(entry for pool in pools for entry in pool) == list(range(size))
        for club in set(clubs.values()):
            held = [Counter(map(clubs.get, pool))[club] for pool in pools]
            assert max(held) - min(held) <= 1
        assert pools_apart(range(size), count, {}) == usual


def test_a_brackets_first_round_has_the_fewest_clubmates():
    rng = Random(4)
    for _ in range(300):
        size = rng.randint(2, 12)
        clubs = random_clubs(rng, size)
        order, lines = seeds_apart(range(size), clubs), seed_order(size)
        seeds = [pair for pair in zip(lines[::2], lines[1::2], strict=True) if max(pair) <= size]
        pairs = [(order[a - 1], order[b - 1]) for a, b in seeds]
        playing = sorted(entry for pair in pairs for entry in pair)
        assert order[: len(lines) // 2] == list(range(len(lines) // 2))
        assert clubmates(pairs, clubs) == min(clubmates(m, clubs) for m in matchings(playing))

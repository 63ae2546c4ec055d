"""Pools, and the knockout seeds of those who get out of them."""

from collections.abc import Sequence
from itertools import combinations

from tournaments.pairing.knockout import knockout_rounds, seed_order


def default_pools(size: int) -> int:
    """As many pools as leave at least four entries in each, but two pools from six entries."""
    return max(size // 4, 2 if size >= 6 else 1)


def split_into_pools(seeded: Sequence[int], count: int) -> list[list[int]]:
    """Deal the seeds out back and forth, so that the pools are equally strong."""
    pools: list[list[int]] = [[] for _ in range(count)]
    for index, entry in enumerate(seeded):
        lap, step = divmod(index, count)
        pools[count - 1 - step if lap % 2 else step].append(entry)
    return pools


def seed_qualifiers(ranked_pools: Sequence[Sequence[int]], per_pool: int) -> list[int]:
    """The best `per_pool` of each pool as knockout seeds: winners, then runners-up, and so on.

    Among those of one place, seeds are arranged so that pool mates meet as late as possible.
    """
    pools = [pool[:per_pool] for pool in ranked_pools]
    tiers = [[pool[at] for pool in pools if at < len(pool)] for at in range(per_pool)]
    seeded = [entry for tier in tiers for entry in tier]
    mates = {entry: [mate for mate in pool if mate != entry] for pool in pools for entry in pool}
    line_of_seed = {seed: line for line, seed in enumerate(seed_order(len(seeded)))}
    line = {entry: line_of_seed[seed] for seed, entry in enumerate(seeded, 1)}
    rounds = knockout_rounds(len(seeded))
    # By the round in which two lines would meet: one early meeting outweighs all later ones.
    price: list[int] = [len(seeded) ** (2 * (rounds - number)) for number in range(rounds + 1)]

    def closeness(*entries: int) -> int:
        return sum(price[(line[e] ^ line[mate]).bit_length()] for e in entries for mate in mates[e])

    def is_apart(entry: int) -> bool:
        return closeness(entry) == len(mates[entry]) * price[rounds]

    # Two entries that can meet their pool mates only in the final gain nothing by trading places.
    apart = set(filter(is_apart, seeded))
    improved = True
    while improved:
        improved = False
        for tier in tiers:
            # Pool winners keep their seeds, and with them the byes.
            for a, b in combinations(tier, 2) if tier is not tiers[0] else ():
                if a in apart and b in apart:
                    continue
                before = closeness(a, b)
                line[a], line[b] = line[b], line[a]
                if closeness(a, b) < before:
                    improved = True
                    moved = {a, b, *mates[a], *mates[b]}
                    apart -= moved
                    apart.update(filter(is_apart, moved))
                else:
                    line[a], line[b] = line[b], line[a]
    seed_of_line = {at: seed for seed, at in line_of_seed.items()}
    return sorted(seeded, key=lambda entry: seed_of_line[line[entry]])

"""Keeping the entries of one club apart, in pools and in a bracket's first round.

`clubs` gives the club of each entry that has one.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence

from tournaments.pairing.knockout import knockout_rounds
from tournaments.pairing.pools import split_into_pools

Clubs = Mapping[int, Hashable]


def pools_apart(seeded: Sequence[int], count: int, clubs: Clubs) -> list[list[int]]:
    """The usual pools, with entries of close seeds traded until each club is spread evenly."""
    dealt = split_into_pools(seeded, count)
    pool_of = {entry: pool for pool, members in enumerate(dealt) for entry in members}
    held = Counter((clubs[entry], pool_of[entry]) for entry in seeded if entry in clubs)

    def crowding(entry: int, pool: int) -> int:
        """How many more of an entry's club are in its own pool than in that one."""
        return held[clubs[entry], pool_of[entry]] - held[clubs[entry], pool]

    def move(entry: int, pool: int) -> None:
        if entry in clubs:
            held[clubs[entry], pool_of[entry]] -= 1
            held[clubs[entry], pool] += 1
        pool_of[entry] = pool

    has_traded = True
    while has_traded:
        has_traded = False
        for index, entry in reversed(list(enumerate(seeded))):
            home = pool_of[entry]
            if entry not in clubs or held[clubs[entry], home] < 2:
                continue
            if not (roomy := {pool for pool in range(count) if crowding(entry, pool) > 1}):
                continue
            # There is always one, since pools differ in size by one at most.
            other = next(
                one
                for one in (seeded[near] for near in _outwards(index, len(seeded)))
                if pool_of[one] in roomy and (one not in clubs or crowding(one, home) > 0)
            )
            move(entry, pool_of[other])
            move(other, home)
            has_traded = True
    pools: list[list[int]] = [[] for _ in range(count)]
    for entry in seeded:
        pools[pool_of[entry]].append(entry)
    return pools


def seeds_apart(seeded: Sequence[int], clubs: Clubs, pools: Clubs | None = None) -> list[int]:
    """The seeds of a bracket, with the fewest clubmates meeting in its first round.

    Only the lower seeds of its matches trade places, so the byes stay with the top seeds. No
    trade brings together two entries that have come from the same one of the `pools`.
    """
    order, full = list(seeded), 2 ** knockout_rounds(len(seeded))
    matches = [(top, full - 1 - top) for top in range(full - len(order), full // 2)]

    def share(groups: Clubs, one: int, other: int) -> bool:
        return order[one] in groups and groups[order[one]] == groups.get(order[other])

    def may_meet(one: int, other: int) -> bool:
        return not (share(clubs, one, other) or share(pools or {}, one, other))

    for index, (top, low) in enumerate(matches):
        if not share(clubs, top, low):
            continue
        for near in _outwards(index, len(matches)):
            other_top, other_low = matches[near]
            if may_meet(top, other_low) and may_meet(other_top, low):
                order[low], order[other_low] = order[other_low], order[low]
                break
    return order


def _outwards(index: int, size: int) -> Iterator[int]:
    """The other indexes below `size`, nearest first."""
    for distance in range(1, size):
        yield from (near for near in (index + distance, index - distance) if 0 <= near < size)

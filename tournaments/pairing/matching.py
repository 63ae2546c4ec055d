"""A round's pairings, the cheapest way to make them, and whether later rounds can avoid repeats.

Deciding that exactly is edge colouring, which is NP-hard. But where a way exists there are
usually many, and a random search that steps back from dead ends finds one in a few tries.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from random import Random

import rustworkx

Pair = tuple[int, int]
Matching = tuple[Pair, ...]
# Given the rounds planned so far, a random next round without a repeat, or None if there is none.
NextRound = Callable[[Sequence[Matching]], Matching | None]


@dataclass(frozen=True, slots=True)
class Draw:
    """The pairs of a round, NS first and in table order, and the entries that sit it out."""

    pairs: tuple[Pair, ...]
    byes: tuple[int, ...] = ()


def unordered(a: int, b: int) -> Pair:
    """The same key for two entries, whichever is named first."""
    return (a, b) if a < b else (b, a)


def cheapest(size: int, costs: Mapping[Pair, int]) -> Matching | None:
    """Pair the nodes 0 to `size` - 1 along the edges of `costs`, or None if that cannot be done."""
    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.add_nodes_from([None] * size)
    ceiling = max(costs.values(), default=0) + 1
    graph.add_edges_from([(a, b, ceiling - cost) for (a, b), cost in costs.items()])
    found = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    if 2 * len(found) < size:
        return None
    return tuple(sorted(unordered(*pair) for pair in found))


def cheapest_first(size: int, costs: Mapping[Pair, int]) -> Iterator[Matching]:
    """Every way to pair the nodes, from the cheapest up (Murty's partitioning)."""
    queue: list[tuple[int, Matching, Matching, Matching]] = []

    def consider(kept: Matching, banned: Matching) -> None:
        taken = {node for pair in kept for node in pair}
        allowed = {
            pair: cost
            for pair, cost in costs.items()
            if pair in kept or (taken.isdisjoint(pair) and pair not in banned)
        }
        if (found := cheapest(size, allowed)) is not None:
            heappush(queue, (sum(costs[pair] for pair in found), found, kept, banned))

    consider((), ())
    while queue:
        _, matching, kept, banned = heappop(queue)
        yield matching
        free = [pair for pair in matching if pair not in kept]
        for index, pair in enumerate(free[:-1]):
            consider((*kept, *free[:index]), (*banned, pair))


def neighbours(line: Sequence[int], window: int) -> Iterator[Pair]:
    """The pairs that stand at most `window` apart in `line`, the lower number first."""
    for index, a in enumerate(line):
        for b in line[index + 1 : index + 1 + window]:
            yield unordered(a, b)


def longest_plan(next_round: NextRound, rounds: int, tries: int, rng: Random) -> list[Matching]:
    """Plan `rounds` rounds, or as many as were reached before `tries` dead ends."""
    best: list[Matching] = []
    plan: list[Matching] = []
    while len(best) < rounds and tries:
        if (found := next_round(plan)) is not None:
            plan.append(found)
            if len(plan) > len(best):
                best = plan.copy()
        elif plan:
            tries -= 1
            # The fault is mostly in the last few rounds, and now and then in the first.
            back = rng.randint(1, 4) if tries % 8 else len(plan)
            del plan[-back:]
        else:
            break
    return best


def is_roomy(size: int, fewest_unmet: int, rounds: int) -> bool:
    """Whether `rounds` rounds can be paired whatever is chosen, so that no search is needed.

    By Dirac's theorem a round exists while everybody has yet to meet half of the field.
    """
    return 2 * (fewest_unmet - rounds + 1) >= size

"""Mêlée rounds: players enter alone and get a new partner each round."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, product
from random import Random

from tournaments.pairing.matching import (
    Matching,
    Pair,
    cheapest,
    is_roomy,
    longest_plan,
    neighbours,
    unordered,
)

Table = tuple[Pair, Pair]

SEATING_WINDOW = 32
# One repeated partner is worse than any number of repeated opponents.
REPEATED_PARTNER = 10**9
# Above this many players repeats are easy to avoid: one try, among near neighbours, will do.
LARGE, WINDOW = 64, 12
# A matching takes time that grows with the square of its size. Among this many players, each has
# not yet partnered over half of the others, and that is enough to give all of them new partners.
MOST_MATCHED = 400
CANDIDATES = 24
PLAN_TRIES, CANDIDATE_TRIES = 300, 16
NOISE = 256


@dataclass(frozen=True, slots=True)
class MeleeDraw:
    """Each table's NS and EW partners, and who sits out."""

    tables: tuple[Table, ...]
    sitting_out: tuple[int, ...] = ()


def pair_melee(
    players: Sequence[int], history: Iterable[MeleeDraw], rounds_left: int = 1, seed: int | str = 0
) -> MeleeDraw:
    """Seat the players who are present. `rounds_left` counts this round and those after it."""
    if len(players) < 4:
        return MeleeDraw((), tuple(players))
    room = _Room(sorted(players), list(history), seed)
    candidates = []
    for _ in range(CANDIDATES if len(players) <= LARGE else 1):
        candidates.append(room.prices.arrange(room.partners(()), room.rng))
        if not room.prices.cost(candidates[-1]) and room.is_roomy(rounds_left):
            break
    candidates.sort(key=room.prices.cost)
    tables = _looking_ahead(room, candidates, rounds_left)
    sides = list(chain.from_iterable(tables))
    return MeleeDraw(tables, tuple(sorted(set(players).difference(*sides))))


def default_melee_rounds(size: int) -> int:
    """An evening's four rounds, or three where four players would run out of partners."""
    return 3 if size <= 4 else 4


class _Room:
    """The players present, and what earlier rounds gave each of them."""

    def __init__(self, players: list[int], history: list[MeleeDraw], seed: int | str) -> None:
        self.players = players
        self.rng = Random(f"{seed}/{len(history)}")
        tables = [table for draw in history for table in draw.tables]
        self.partnered = Counter(unordered(*side) for table in tables for side in table)
        opposed = Counter(unordered(a, b) for ns, ew in tables for a, b in product(ns, ew))
        self.prices = _Prices(self.partnered, opposed)
        self.rests = Counter(player for draw in history for player in draw.sitting_out)
        self.matches = Counter(player for ns, ew in tables for player in ns + ew)

    def is_roomy(self, rounds: int) -> bool:
        size = len(self.players)
        fewest_unmet = size - 1 - max(self.matches.values(), default=0) - size % 4
        return rounds < 2 or size > LARGE or is_roomy(size, fewest_unmet, rounds)

    def partners(self, plan: Sequence[Matching]) -> Matching:
        """Random partners, with the fewest repeats, for the round after those of `plan`."""
        line, may_rest, chairs = self._turn_to_rest(plan)
        planned = set(chain.from_iterable(plan))
        settled = self._pair_off(line, may_rest, chairs, planned)
        paired = set(chain.from_iterable(settled))
        line = [player for player in line if player not in paired]
        size = len(line)
        repeat = 4 * size * NOISE
        found: Matching = ()
        for window in (WINDOW, size) if size > LARGE else (size,):
            costs = {}
            for a, b in neighbours(range(size), window):
                pair = unordered(line[a], line[b])
                times = self.partnered.get(pair, 0) + (pair in planned)
                costs[a, b] = times * repeat + self.rng.randrange(NOISE)
            # Who sits out is part of the matching, since it decides which partners are left.
            for node, chair in product(range(size), range(size, size + chairs)):
                if line[node] in may_rest:
                    # Somebody who has just arrived came to play.
                    costs[node, chair] = 0 if self.matches[line[node]] else size * NOISE
            found = cheapest(size + chairs, costs) or ()
            if found and all(costs[pair] < repeat for pair in found):
                break
        return (*settled, *(unordered(line[a], line[b]) for a, b in found if b < size))

    def new_partners(self, plan: Sequence[Matching]) -> Matching | None:
        found = self.partners(plan)
        planned = set(chain.from_iterable(plan))
        return None if any(p in self.partnered or p in planned for p in found) else found

    def _pair_off(
        self, line: list[int], may_rest: set[int], chairs: int, planned: set[Pair]
    ) -> list[Pair]:
        """New partners for neighbours in a very long line, so that `MOST_MATCHED` are left."""
        if len(line) <= MOST_MATCHED:
            return []
        resting = [player for player in line if player in may_rest]
        resting.sort(key=lambda player: not self.matches[player])
        free = [player for player in line if player not in resting[:chairs]]
        pairs = map(unordered, free[::2], free[1::2])
        new = [pair for pair in pairs if pair not in self.partnered and pair not in planned]
        return new[: (len(line) - MOST_MATCHED) // 2]

    def _turn_to_rest(self, plan: Sequence[Matching]) -> tuple[list[int], set[int], int]:
        """Who may play, in random order; which of them may sit out; and how many of them must."""
        line = self.rng.sample(self.players, len(self.players))
        if not (resting := len(line) % 4):
            return line, set(), 0
        planned = Counter(player for matching in plan for pair in matching for player in pair)
        rests = {player: self.rests[player] - planned[player] for player in line}
        limit = sorted(rests.values())[resting - 1]
        line = [player for player in line if rests[player] >= limit]
        return line, {player for player in line if rests[player] == limit}, len(line) % 4


class _Prices:
    """Prices tables by how often their players have been partners and opponents."""

    def __init__(self, partnered: Mapping[Pair, int], opposed: Mapping[Pair, int]) -> None:
        self._partnered = _both_ways({p: n * REPEATED_PARTNER for p, n in partnered.items()})
        # Squared, so that a third meeting is worse than two second ones.
        self._opposed = _both_ways({pair: times**2 for pair, times in opposed.items()})

    def cost(self, tables: Iterable[Table]) -> int:
        return sum(self._table_cost(*ns, *ew) for ns, ew in tables)

    def tables(self, sides: Sequence[Pair], rng: Random) -> tuple[Table, ...]:
        """The best tables for partners who stay together."""
        line = rng.sample(sides, len(sides))
        costs = {
            (a, b): self._table_cost(*line[a], *line[b]) % REPEATED_PARTNER
            for a, b in neighbours(range(len(line)), SEATING_WINDOW)
        }
        found = cheapest(len(line), costs)
        assert found is not None  # any two sides may meet
        return tuple((line[a], line[b]) for a, b in found)

    def arrange(self, sides: Sequence[Pair], rng: Random) -> tuple[Table, ...]:
        """Tables for these partners, then players swapped for as long as that saves a repeat."""
        tables = [[*ns, *ew] for ns, ew in self.tables(sides, rng)]
        improved = True
        while improved:
            improved = False
            for table in tables:
                for other in tables:
                    if not self._table_cost(*table):
                        break
                    improved |= self._swap(table, other)
        return tuple((unordered(n, s), unordered(e, w)) for n, s, e, w in tables)

    def _swap(self, table: list[int], other: list[int]) -> bool:
        before = self._table_cost(*table) + self._table_cost(*other)
        for here, there in product(range(4), repeat=2):
            table[here], other[there] = other[there], table[here]
            if self._table_cost(*table) + self._table_cost(*other) < before:
                return True
            table[here], other[there] = other[there], table[here]
        return False

    def _table_cost(self, n: int, s: int, e: int, w: int) -> int:
        partnered, opposed = self._partnered.get, self._opposed.get
        return (
            partnered((n, s), 0)
            + partnered((e, w), 0)
            + opposed((n, e), 0)
            + opposed((n, w), 0)
            + opposed((s, e), 0)
            + opposed((s, w), 0)
        )


def _both_ways(costs: dict[Pair, int]) -> dict[Pair, int]:
    return costs | {(b, a): cost for (a, b), cost in costs.items()}


def _looking_ahead(
    room: _Room, candidates: list[tuple[Table, ...]], rounds: int
) -> tuple[Table, ...]:
    """The first candidate that leaves new partners for the most of the later rounds."""
    if room.is_roomy(rounds):
        return candidates[0]
    rounds = min(rounds, len(room.players))

    def leaves_room(tables: tuple[Table, ...], length: int) -> bool:
        first = tuple(unordered(*side) for table in tables for side in table)
        later = longest_plan(
            lambda plan: room.new_partners([first, *plan]), length - 1, CANDIDATE_TRIES, room.rng
        )
        return len(later) == length - 1

    if leaves_room(candidates[0], rounds):
        return candidates[0]
    plan = longest_plan(room.new_partners, rounds, PLAN_TRIES, room.rng)
    if len(plan) < 2:
        return candidates[0]
    for tables in candidates:
        if leaves_room(tables, len(plan)):
            return tables
    return room.prices.tables(plan[0], room.rng)

"""What makes one Swiss pairing worse than another."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from tournaments.pairing.draw import Draw, Pair, unordered


class Penalties(NamedTuple):
    """The faults of a pair, gravest first: no amount of one outweighs one unit of an earlier."""

    rematch: int = 0  # times that the two have met
    second_bye: int = 0  # byes that the entry has had
    high_bye: int = 0  # entries placed below the one with the bye
    score_gap: int = 0  # the gap in half points, squared, so that two small gaps beat a large one
    displacement: int = 0  # distance from "top half meets bottom half" within a score
    clubmates: int = 0  # 1 if they are of one club; out of order, as it comes after `second_bye`


class Field:
    """The entries of a Swiss round as nodes: 0 leads, and in an odd field the last is the bye."""

    def __init__(
        self,
        ranked: Sequence[int],
        scores: Mapping[int, float],
        history: Iterable[Draw],
        clubs: Mapping[int, Hashable] | None = None,
    ) -> None:
        self.entries = sorted(ranked, key=lambda entry: -scores.get(entry, 0))
        self.size = len(ranked) + len(ranked) % 2
        self.bye = len(ranked) if len(ranked) % 2 else None
        self._halves = [round(2 * scores.get(entry, 0)) for entry in self.entries]
        self._clubs = [(clubs or {}).get(entry) for entry in self.entries] + [None]
        # Where one club is over half the field, so many of its matches are among its own.
        largest = max(Counter(filter(None, self._clubs)).values(), default=0)
        self._fewest_clubmates = max(0, largest - self.size // 2)
        self.met = self._meetings(history)
        self.line = self._ideal_line()
        self._spot = {node: spot for spot, node in enumerate(self.line)}
        # Each unit is more than a whole round can total in all the lesser penalties.
        self._gap_unit = self.size**2
        self._high_bye_unit = self._gap_unit * (
            self.size * (self._halves[0] - self._halves[-1]) ** 2 + 1
        )
        self._clubmates_unit = self._high_bye_unit * self.size
        self.repeat_unit = self._clubmates_unit * (self.size if clubs else 1)
        self._rematch_unit = self.repeat_unit * (max(self.met.values(), default=0) + 1)

    def penalties(self, pair: Pair) -> Penalties:
        a, b = pair
        met = self.met.get(pair, 0)
        if b == self.bye:
            return Penalties(second_bye=met, high_bye=b - 1 - a)
        gap = self._halves[a] - self._halves[b]
        displacement = abs(self._spot[a] - self._spot[b]) - 1
        return Penalties(met, 0, 0, gap * gap, displacement, self.are_clubmates(pair))

    def are_clubmates(self, pair: Pair) -> bool:
        club = self._clubs[pair[0]]
        return club is not None and club == self._clubs[pair[1]]

    def keeps_clubs_apart(self, pairs: Iterable[Pair]) -> bool:
        """Whether no pairing could have fewer matches between clubmates."""
        return sum(map(self.are_clubmates, pairs)) <= self._fewest_clubmates

    def cost(self, pair: Pair) -> int:
        rematch, second_bye, high_bye, score_gap, displacement, clubmates = self.penalties(pair)
        return (
            rematch * self._rematch_unit
            + second_bye * self.repeat_unit
            + clubmates * self._clubmates_unit
            + high_bye * self._high_bye_unit
            + score_gap * self._gap_unit
            + displacement
        )

    def is_ideal(self, pairs: Iterable[Pair]) -> bool:
        """Whether no pairing could have fewer repeats, a lower bye or closer scores."""
        line = self.line
        ideal = [self.penalties(unordered(*line[i : i + 2])) for i in range(0, self.size, 2)]
        found = [self.penalties(pair) for pair in pairs]
        return not any(p.rematch or p.second_bye for p in found) and (
            sum(p.high_bye for p in found) == sum(p.high_bye for p in ideal)
            and sum(p.score_gap for p in found) == sum(p.score_gap for p in ideal)
        )

    def _meetings(self, history: Iterable[Draw]) -> Counter[Pair]:
        node = {entry: index for index, entry in enumerate(self.entries)}
        met: Counter[Pair] = Counter()
        for draw in history:
            met.update(
                unordered(node[a], node[b]) for a, b in draw.pairs if a in node and b in node
            )
            if self.bye is not None:
                met.update((node[entry], self.bye) for entry in draw.byes if entry in node)
        return met

    def _ideal_line(self) -> list[int]:
        """The nodes two by two, as they would be paired if nobody had met."""
        nodes = list(range(len(self.entries)))
        end: list[int] = []
        if (bye := self.bye) is not None:
            resting = min(reversed(nodes), key=lambda node: self.met[node, bye])
            nodes.remove(resting)
            end = [resting, bye]
        line: list[int] = []
        for _, level in groupby(nodes, key=self._halves.__getitem__):
            group = list(level)
            if len(line) % 2:  # the last of the score above meets the first of this one
                line.append(group.pop(0))
            half = len(group) // 2
            for index in range(half):
                line += group[index], group[half + index]
            line += group[2 * half :]
        return line + end

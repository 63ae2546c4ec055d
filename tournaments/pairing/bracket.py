"""A knockout as a fixed plan: its slots, and where the two sides of each come from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum


class Stage(StrEnum):
    MAIN = "main"
    THIRD_PLACE = "third_place"
    CONSOLATION = "consolation"


@dataclass(frozen=True, slots=True)
class Seed:
    number: int  # from 1


@dataclass(frozen=True, slots=True)
class WinnerOf:
    key: str


@dataclass(frozen=True, slots=True)
class LoserOf:
    key: str


# None is an empty line of the draw: the other side has a bye.
Source = Seed | WinnerOf | LoserOf | None


@dataclass(frozen=True, slots=True)
class Slot:
    """One meeting. Rounds count from the knockout's first; positions from 1, top to bottom."""

    stage: str
    round: int
    position: int
    sources: tuple[Source, Source]

    @property
    def key(self) -> str:
        """The slot's name, such as `main-2-1`. Keys are stored, so their form must never change."""
        return f"{self.stage}-{self.round}-{self.position}"


def knockout_rounds(size: int) -> int:
    return max(size - 1, 0).bit_length()


def seed_order(size: int) -> list[int]:
    """The seeds from top to bottom of the smallest full draw that holds `size` entries."""
    order = [1]
    while len(order) < size:
        order = [seed for top in order for seed in (top, 2 * len(order) + 1 - top)]
    return order


def bracket(
    size: int,
    third_place: bool = False,
    consolation: bool = False,
    drawn: Mapping[str, tuple[Source, Source]] | None = None,
) -> tuple[Slot, ...]:
    """The slots for `size` entries, round by round, each after those that feed it.

    The consolation bracket is a knockout of the first round's losers. `drawn` gives, by key, the
    sources of slots that an organiser may have rearranged.
    """

    def as_drawn(slots: list[Slot]) -> list[Slot]:
        return [replace(s, sources=drawn.get(s.key, s.sources)) for s in slots] if drawn else slots

    slots = as_drawn(_tree(Stage.MAIN, [Seed(n) for n in range(1, size + 1)], first_round=1))
    rounds = knockout_rounds(size)
    third_place = third_place and size >= 4
    if third_place:
        upper, lower = (LoserOf(slot.key) for slot in slots if slot.round == rounds - 1)
        slots.append(Slot(Stage.THIRD_PLACE, rounds, 1, (upper, lower)))
    # With two rounds, the first round's losers already meet for third place.
    if consolation and not (third_place and rounds == 2):
        # Each loser takes the seed of the entry that was expected to lose.
        losers = {
            max(a.number, b.number): LoserOf(key)
            for key, (a, b) in ((slot.key, slot.sources) for slot in slots)
            if isinstance(a, Seed) and isinstance(b, Seed)
        }
        slots += _tree(Stage.CONSOLATION, [losers[seed] for seed in sorted(losers)], first_round=2)
    return tuple(sorted(as_drawn(slots), key=lambda slot: slot.round))


def _tree(stage: Stage, seeded: Sequence[Source], first_round: int) -> list[Slot]:
    size = len(seeded)
    line = [seeded[seed - 1] if seed <= size else None for seed in seed_order(size)]
    slots: list[Slot] = []
    for number in range(first_round, first_round + knockout_rounds(size)):
        meetings = zip(line[::2], line[1::2], strict=True)
        level = [Slot(stage, number, at, sources) for at, sources in enumerate(meetings, 1)]
        slots += level
        line = [WinnerOf(slot.key) for slot in level]
    return slots

"""`engine.observation` again, for a whole batch. Tests hold the two equal."""

import numpy as np
from numpy.typing import NDArray

from engine import observation
from engine.fast.bits import Integers, lowest
from engine.fast.compiler import inlined, kernel
from engine.fast.position import PLAYED, POINTS, TABLE, TURN, VOIDS, legal_set

Bytes = NDArray[np.int8]


@kernel
def observe_all(positions: Integers, dealt: Integers, seen: Bytes, masks: Bytes) -> None:
    """Fill rows of zeros with what the seat to play knows, and with its legal cards."""
    for row in range(len(positions)):
        _observe(positions[row], dealt[row], seen[row])
        _mark(masks[row], 0, legal_set(positions[row]))


@inlined
def _observe(position: Integers, dealt: Integers, seen: Bytes) -> None:
    observer, on_table = position[TURN], position[PLAYED] & 3
    _mark(seen, observation.HAND, position[observer])

    leader = -on_table & 3
    seen[observation.LEADER + leader] = 1
    table = 0
    for place in range(on_table):
        card = position[TABLE + place]
        seen[observation.TABLE + observation.CARDS * (leader + place) + card] = 1
        table |= 1 << card

    for steps in range(4):
        seat = observer + steps & 3
        gone = dealt[seat] & ~position[seat] & ~table
        _mark(seen, observation.GONE + observation.CARDS * steps, gone)
        for suit in range(4):
            seen[observation.VOIDS + 4 * steps + suit] = position[VOIDS] >> 4 * suit + seat & 1

    seen[observation.POINTS] = position[POINTS + (observer & 1)]
    seen[observation.POINTS + 1] = position[POINTS + 1 - (observer & 1)]


@inlined
def _mark(row: Bytes, start: int, cards: int) -> None:
    while cards:
        row[start + lowest(cards)] = 1
        cards &= cards - 1

"""The kernels behind `Batch`: they deal, play and observe many positions at once."""

import numpy as np
from numpy.typing import NDArray

from engine import observation
from engine.fast.bits import Integers, count, lowest, nth, suit_of, value_of
from engine.fast.chance import below
from engine.fast.compiler import inlined, kernel
from engine.fast.position import (
    PLAYED,
    POINTS,
    TABLE,
    TOP,
    TOP_PLACE,
    TURN,
    VOIDS,
    advance,
    beats,
    legal_set,
)

Bytes = NDArray[np.int8]

# Each card depends on the one before it, which leaves the processor waiting. Taking several
# deals in turn, a card each, gives it independent work.
_SIDE_BY_SIDE = 16


@kernel
def deal_into(positions: Integers, deck: Integers, chance: Integers) -> None:
    """Fill rows of zeros with new deals. `deck` holds 0 to 47 in any order."""
    for row in range(len(positions)):
        for seat in range(4):
            hand = 0
            for index in range(12 * seat, 12 * seat + 12):
                pick = index + below(chance, 48 - index)
                card = deck[pick]
                deck[pick] = deck[index]
                deck[index] = card
                hand |= 1 << card
            positions[row, seat] = hand
        positions[row, TURN] = below(chance, 4)


@kernel
def legal_sets(positions: Integers, sets: Integers) -> None:
    for row in range(len(positions)):
        sets[row] = legal_set(positions[row])


@kernel
def advance_all(positions: Integers, cards: Integers) -> None:
    for row in range(len(positions)):
        advance(positions[row], cards[row])


@kernel
def finish_at_random(positions: Integers, chance: Integers) -> None:
    for first in range(0, len(positions), _SIDE_BY_SIDE):
        for _ in range(48 - positions[first, PLAYED]):
            for row in range(first, min(first + _SIDE_BY_SIDE, len(positions))):
                cards = legal_set(positions[row])
                advance(positions[row], nth(cards, below(chance, count(cards))))


@kernel
def finish_greedily(positions: Integers) -> None:
    for row in range(len(positions)):
        position = positions[row]
        while position[PLAYED] < 48:
            advance(position, greedy_card(position))


@inlined
def greedy_card(position: Integers) -> int:
    """The legal card that gains its side most if the trick stands as it then would."""
    place = position[PLAYED] & 3
    values = total = 0
    for earlier in range(place):
        values |= value_of(position[TABLE + earlier]) << 4 * earlier
        total += value_of(position[TABLE + earlier])
    cards, best = legal_set(position), 0
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        top = place if (place == 0) | beats(card, position[TOP]) else position[TOP_PLACE]
        kept = (values | value_of(card) << 4 * place) >> 4 * (top ^ 2) & 15
        gain = (2 + 2 * kept - total - value_of(card)) * (1 - 2 * ((top ^ place) & 1))
        # Ordered by gain, then rank, then suit.
        best = max(best, (gain + 32 << 4 | card - 12 * suit_of(card)) << 6 | card)
    return best & 63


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

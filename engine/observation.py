"""What a seat knows of a deal, as an array for a learner. It needs NumPy, but not numba.

`engine.env`, `Batch.observe` and `encode` all give this array, so a network that was trained on
either of the first two plays a real match through the third. Seats are counted from the observer:
0 is itself, 1 the seat on its left, 2 its partner and 3 the seat on its right.
"""

from collections.abc import Mapping
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from engine.cards import CARD_INDEX, DECK, SEAT_INDEX, SUITS, other_side, side_of
from engine.view import View

CARDS = len(DECK)

# Where each part starts. Trained networks depend on these, so they never change.
HAND = 0  # 48: the cards that it holds
GONE = HAND + CARDS  # 48 for each seat: the cards that it played in finished tricks
TABLE = GONE + 4 * CARDS  # 48 for each seat: its card in the trick on the table
VOIDS = TABLE + 4 * CARDS  # 4 for each seat: the suits that it has shown out of
LEADER = VOIDS + 4 * len(SUITS)  # 1 for each seat: whether it leads this trick
POINTS = LEADER + 4  # its side's points so far, then the other side's: the only counts
SIZE = POINTS + 2


class Observation(TypedDict):
    """PettingZoo's form for a game with illegal moves. A batch has a row for each position."""

    observation: NDArray[np.int8]
    action_mask: NDArray[np.int8]


def encode(message: Mapping[str, Any] | View) -> Observation:
    """The observation and the mask of legal cards for a `play` message, or for a `View`."""
    view = message if isinstance(message, View) else View.from_json(message)
    observer = SEAT_INDEX[view.seat]
    seen = np.zeros(SIZE, dtype=np.int8)
    for card in view.hand:
        seen[HAND + CARD_INDEX[card]] = 1

    tricks = [(GONE, trick.leader, trick.cards) for trick in view.tricks]
    for part, leader, cards in (*tricks, (TABLE, view.leader, view.trick)):
        for place, card in enumerate(cards):
            seat = (SEAT_INDEX[leader] + place - observer) % 4
            seen[part + CARDS * seat + CARD_INDEX[card]] = 1
            suit_led = cards[0][1]
            if card[1] != suit_led:
                seen[VOIDS + len(SUITS) * seat + SUITS.index(suit_led)] = 1

    seen[LEADER + (SEAT_INDEX[view.leader] - observer) % 4] = 1
    side = side_of(view.seat)
    seen[POINTS : POINTS + 2] = view.points[side], view.points[other_side(side)]

    mask = np.zeros(CARDS, dtype=np.int8)
    for card in view.legal:
        mask[CARD_INDEX[card]] = 1
    return {"observation": seen, "action_mask": mask}

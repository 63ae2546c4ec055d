"""Deals the unseen cards so that every layout that fits a view is equally likely.

Shuffling until no seat holds a suit that it has shown out of can take millions of tries, and
dealing round the voids is biased. So the layouts are counted, suit by suit, and one is drawn.
"""

from math import comb

import numpy as np

from engine.fast.bits import WHOLE_SUIT, Integers, count, nth, ranks_in
from engine.fast.chance import below, fraction
from engine.fast.compiler import inlined, kernel
from engine.fast.knowledge import Knowledge
from engine.fast.position import VOIDS, copy

_CHOOSE = np.array([[comb(n, k) for k in range(13)] for n in range(13)], dtype=np.int64)


def count_layouts(known: Knowledge) -> Integers:
    """Count the layouts of the unseen cards that fit what is known.

    `ways[suit, l, p]` is the number of ways to deal the suits from `suit` on, with l cards for the
    seat on the left, p for the partner and the rest for the seat on the right.
    """
    ways = np.zeros((5, 13, 13), dtype=np.int64)
    _count(known, ways)
    if not ways[0, known.sizes[(known.seat + 1) % 4], known.sizes[(known.seat + 2) % 4]]:
        raise ValueError("no layout of the hidden cards fits this view")
    return ways


@inlined
def _splits(known: Knowledge, suit: int, size: int, left: int, partner: int) -> int:
    """Count the ways to give `left` and `partner` of a suit's `size` cards to those two seats.

    The rest go to the seat on the right. There is no way if a seat that has shown out gets any.
    """
    holders = (left > 0) * 2 | (partner > 0) * 4 | (size > left + partner) * 8
    seats = (holders << known.seat | holders >> 4 - known.seat) & 15
    if known.history[-1, VOIDS] >> 4 * suit & seats:
        return 0
    return int(_CHOOSE[size, left] * _CHOOSE[size - left, partner])


@kernel
def _count(known: Knowledge, ways: Integers) -> None:
    ways[4, 0, 0] = 1
    for suit in range(3, -1, -1):
        size = count(ranks_in(known.unseen, suit))
        for left in range(size + 1):
            for partner in range(size - left + 1):
                splits = _splits(known, suit, size, left, partner)
                for lefts in range(left, 13):
                    for partners in range(partner, 13):
                        later = ways[suit + 1, lefts - left, partners - partner]
                        ways[suit, lefts, partners] += splits * later


@inlined
def _draw_split(
    known: Knowledge, ways: Integers, suit: int, lefts: int, partners: int, chance: Integers
) -> tuple[int, int]:
    """Draw how many cards of a suit go to the seat on the left, and how many to the partner."""
    size = count(ranks_in(known.unseen, suit))
    pick = int(fraction(chance) * ways[suit, lefts, partners])
    for left in range(min(size, lefts) + 1):
        for partner in range(min(size - left, partners) + 1):
            later = ways[suit + 1, lefts - left, partners - partner]
            if later:
                pick -= later * _splits(known, suit, size, left, partner)
                if pick < 0:
                    return left, partner
    return 0, 0


@inlined
def some_of(cards: int, number: int, chance: Integers) -> int:
    """Pick `number` cards of a set at random."""
    rest = cards
    for _ in range(number):
        rest ^= 1 << nth(rest, below(chance, count(rest)))
    return cards ^ rest


@kernel
def draw_layout(known: Knowledge, ways: Integers, chance: Integers, position: Integers) -> None:
    """Make `position` the present one, with the unseen cards dealt at random."""
    copy(known.history[-1], position)
    left, partner, right = known.seat + 1 & 3, known.seat + 2 & 3, known.seat + 3 & 3
    for suit in range(4):
        lefts = known.sizes[left] - count(position[left])
        partners = known.sizes[partner] - count(position[partner])
        for_left, for_partner = _draw_split(known, ways, suit, lefts, partners, chance)
        cards = known.unseen & WHOLE_SUIT << 12 * suit
        position[left] |= some_of(cards, for_left, chance)
        position[partner] |= some_of(cards & ~position[left], for_partner, chance)
        position[right] |= cards & ~position[left] & ~position[partner]


@kernel
def draw_layouts(known: Knowledge, ways: Integers, chance: Integers, positions: Integers) -> None:
    for row in range(len(positions)):
        draw_layout(known, ways, chance, positions[row])

"""Sets of cards as integers: bit i stands for `DECK[i]`, so each suit is twelve bits."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from engine.cards import CARD_INDEX, DECK
from engine.fast.compiler import COMPILED, inlined

Integers = NDArray[np.int64]

SPADES = 3
WHOLE_SUIT = 0xFFF


def to_bits(cards: Iterable[str]) -> int:
    """The set of these cards."""
    return sum(1 << CARD_INDEX[card] for card in set(cards))


def to_cards(bits: int) -> tuple[str, ...]:
    """The cards of a set, in the order of the deck."""
    return tuple(card for index, card in enumerate(DECK) if int(bits) >> index & 1)


if TYPE_CHECKING or not COMPILED:

    def count(cards: int) -> int:
        return int(cards).bit_count()

else:
    from numba import types
    from numba.extending import intrinsic

    @intrinsic
    def count(_context: Any, cards: Any) -> Any:
        return types.int64(types.int64), lambda _c, builder, _s, args: builder.ctpop(args[0])


@inlined
def lowest(cards: int) -> int:
    """The index of the lowest card in a set."""
    return count((cards & -cards) - 1)


@inlined
def suit_of(card: int) -> int:
    # card // 12, for a card under 48, without the cost of a signed division.
    return card * 43 >> 9


@inlined
def value_of(card: int) -> int:
    return max(0, card - 12 * suit_of(card) - 7)


@inlined
def ranks_in(cards: int, suit: int) -> int:
    """The cards of one suit in a set, as twelve bits."""
    return cards >> 12 * suit & WHOLE_SUIT


# Row r lists the bits that are set in r, lowest first.
_SET_BITS = np.argsort(~np.arange(4096)[:, None] >> np.arange(12) & 1, kind="stable").astype("i1")


@inlined
def nth(cards: int, n: int) -> int:
    """The set's card number `n`, counted from 0 in the order of the deck.

    It has no branch, because the processor could not predict one for a random `n`.
    """
    suit = (n >= count(cards & 0xFFF)) * 1
    suit += n >= count(cards & 0xFFFFFF)
    suit += n >= count(cards & 0xFFFFFFFFF)
    below = count(cards & (1 << 12 * suit) - 1)
    return int(12 * suit + _SET_BITS[ranks_in(cards, suit), n - below])

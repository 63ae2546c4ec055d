"""The rules of a deal for compiled code, in which a position is one row of integers.

Tests check that they agree with `engine.deal`.
"""

from engine.fast.bits import SPADES, WHOLE_SUIT, Integers, suit_of, value_of
from engine.fast.compiler import inlined
from engine.scoring import LAST_TRICK_BONUS, POINTS_PER_TRICK

# Columns 0 to 3 are the hands of N, E, S and W, as sets.
TURN = 4  # the seat to play, 0 to 3
PLAYED = 5  # how many cards have been played in the deal
POINTS = 6  # NS, then EW
TABLE = 8  # four columns: the cards of this trick, of which PLAYED % 4 count
TOP = 12  # the card that is winning this trick
TOP_PLACE = 13  # its place in the trick, 0 for the lead
VOIDS = 14  # bit 4 * suit + seat: that seat has shown out of that suit
COLUMNS = 15


@inlined
def copy(source: Integers, target: Integers) -> None:
    for column in range(COLUMNS):
        target[column] = source[column]


@inlined
def legal_set(position: Integers) -> int:
    hand: int = position[position[TURN]]
    following: int = hand & WHOLE_SUIT << 12 * suit_of(position[TABLE])
    return following if (position[PLAYED] & 3 != 0) & (following != 0) else hand


@inlined
def beats(card: int, top: int) -> bool:
    # Spades are the highest bits, so a trump is always above a card of another suit.
    return (card > top) & ((suit_of(card) == suit_of(top)) | (suit_of(card) == SPADES))


@inlined
def advance(position: Integers, card: int) -> None:
    """Play a card for the seat to play, without checking that it is legal."""
    seat, place = position[TURN], position[PLAYED] & 3
    position[seat] ^= 1 << card
    position[TABLE + place] = card
    position[PLAYED] += 1
    led = suit_of(position[TABLE])
    position[VOIDS] |= (suit_of(card) != led) * 1 << 4 * led + seat
    takes = ((place == 0) | beats(card, position[TOP])) * 1
    position[TOP] += takes * (card - position[TOP])
    position[TOP_PLACE] += takes * (place - position[TOP_PLACE])
    position[TURN] = seat + 1 & 3
    if place == 3:
        _split_trick(position)


@inlined
def _split_trick(position: Integers) -> None:
    winner = position[TURN] + position[TOP_PLACE] & 3
    kept = value_of(position[TABLE + (position[TOP_PLACE] ^ 2)])
    total = 0
    for place in range(4):
        total += value_of(position[TABLE + place])
    bonus = LAST_TRICK_BONUS * (position[PLAYED] == 48)
    position[POINTS + (winner & 1)] += POINTS_PER_TRICK + bonus + kept
    position[POINTS + 1 - (winner & 1)] += total - kept
    position[TURN] = winner

"""The learned policy: a quick opinion of each legal card, from what its holder knows."""

from functools import cache
from pathlib import Path

import numpy as np

from engine.expert import features
from engine.expert.features import sight_of
from engine.expert.network import WIDTH, Weights, add_rows, output, row
from engine.fast.bits import Integers, lowest, ranks_in, suit_of
from engine.fast.compiler import inlined, kernel
from engine.fast.position import PLAYED, TOP, TURN, advance, legal_set

WEIGHTS_FILE = Path(__file__).with_name("policy.npz")

_LOW_CARDS = 0x0FF0FF0FF0FF


def aligned(values: Weights) -> Weights:
    """Copy the weights to memory that starts on a cache line, which makes rows quicker to read."""
    room = np.empty(values.size + 32, dtype=np.int16)
    start = -room.ctypes.data % 64 // 2
    weights = room[start : start + values.size].reshape(features.ROWS, WIDTH)
    weights[:] = values
    return weights


@cache
def learned_weights() -> Weights:
    with np.load(WEIGHTS_FILE) as stored:
        return aligned(stored["weights"])


@inlined
def distinct_cards(position: Integers) -> int:
    """The legal cards that are worth telling apart, as a set.

    Low cards of one suit are equivalent when no card still in play ranks between them, so only the
    lowest of each such run is kept.
    """
    live = (position[0] | position[1] | position[2] | position[3]) ^ position[position[TURN]]
    live |= (position[PLAYED] & 3 != 0) * 1 << position[TOP]
    legal = legal_set(position)
    low, clear = legal & _LOW_CARDS, _LOW_CARDS & ~live
    # Adding a card to a run of clear ranks carries through the rest of the run.
    first_of_run = low & ~(clear + low)
    return int(legal & ~_LOW_CARDS | first_of_run)


@kernel
def score_cards(position: Integers, cards: int, weights: Weights, scores: Integers) -> int:
    """Set `scores[card]` to the log-odds of each of `cards`, and return the best of them."""
    sight = sight_of(position)
    bank = features.bank_of(sight)
    outputs = row(weights, bank + features.OUTPUT + sight.place)
    shared = row(weights, bank + features.BIAS + sight.place)
    shared = add_rows(shared, weights, features.hand_rows(sight))
    if sight.place:
        shared = add_rows(shared, weights, features.trick_rows(sight))
    best = -(1 << 62)
    while cards:
        suit = suit_of(lowest(cards))
        ranks = ranks_in(cards, suit)
        cards ^= ranks << 12 * suit
        in_suit = add_rows(shared, weights, features.suit_rows(sight, suit))
        while ranks:
            rank = lowest(ranks)
            ranks &= ranks - 1
            hidden = add_rows(in_suit, weights, features.card_rows(sight, suit, rank))
            score = output(hidden, outputs)
            scores[12 * suit + rank] = score
            # The card is packed below its score, which spares a branch that cannot be predicted.
            best = max(best, score * 64 + 12 * suit + rank)
    return best & 63


@kernel
def play_out(position: Integers, weights: Weights, scores: Integers) -> None:
    """Finish the deal, each seat playing the policy's first choice. `scores` is scratch space."""
    while position[PLAYED] < 48:
        cards = distinct_cards(position)
        if cards & cards - 1:
            advance(position, score_cards(position, cards, weights, scores))
        else:
            advance(position, lowest(cards))

"""Turns a view or a deal into the bit sets that compiled code takes."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from engine.cards import CARD_INDEX, DECK, HAND_SIZE, SEAT_INDEX, SEATS, seat_after
from engine.fast.bits import Integers, to_bits
from engine.fast.compiler import kernel
from engine.fast.position import COLUMNS, TURN, advance, copy
from engine.view import View


class Knowledge(NamedTuple):
    """All that a view says, in the form that kernels take."""

    seat: int
    unseen: int
    sizes: Integers  # how many unseen cards each seat holds
    plays: Integers
    # The position before each play, then the present one. The unseen cards are in no hand.
    history: Integers


def knowledge_of(view: View) -> Knowledge:
    played: dict[str, list[str]] = {seat: [] for seat in SEATS}
    plays: list[str] = []
    for leader, cards in (*((t.leader, t.cards) for t in view.tricks), (view.leader, view.trick)):
        plays += cards
        for place, card in enumerate(cards):
            played[seat_after(leader, place)].append(card)
    played[view.seat] += view.hand
    # Kernels check no index, so a view that was put together by hand must not reach them.
    known = {*plays, *view.hand}
    if (
        len(played[view.seat]) != HAND_SIZE
        or max(map(len, played.values())) > HAND_SIZE
        or len(known) != len(plays) + len(view.hand)
        or not known <= CARD_INDEX.keys()
    ):
        raise ValueError("this view's hand and tricks cannot come from one deal")
    return Knowledge(
        seat=SEAT_INDEX[view.seat],
        unseen=to_bits(DECK) ^ to_bits((*plays, *view.hand)),
        sizes=np.array([HAND_SIZE - len(played[seat]) for seat in SEATS], dtype=np.int64),
        plays=indices_of(plays),
        history=history_of(played, view.dealer, plays),
    )


def indices_of(cards: Iterable[str]) -> Integers:
    return np.array([CARD_INDEX[card] for card in cards], dtype=np.int64)


def history_of(hands: Mapping[str, Iterable[str]], dealer: str, plays: Sequence[str]) -> Integers:
    """The position before each play, then the one after the last."""
    history = np.zeros((len(plays) + 1, COLUMNS), dtype=np.int64)
    history[0, :4] = [to_bits(hands[seat]) for seat in SEATS]
    history[0, TURN] = SEAT_INDEX[seat_after(dealer)]
    _replay(history, indices_of(plays))
    return history


@kernel
def _replay(history: Integers, plays: Integers) -> None:
    for index in range(len(plays)):
        copy(history[index], history[index + 1])
        advance(history[index + 1], plays[index])

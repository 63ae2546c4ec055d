"""Samples layouts in proportion to how well they explain the cards that the others chose.

A seat that played low when it could have given its partner a king probably has no king. The
policy says how likely each choice was with a given hand, and a Metropolis chain wanders among
the layouts accordingly. A seat's choices depend on its own hand alone, so a step that swaps
cards between two seats judges only those two again.
"""

from itertools import accumulate, repeat
from operator import mul
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.expert.network import SCALE, Weights
from engine.expert.policy import distinct_cards, score_cards
from engine.fast.bits import WHOLE_SUIT, Integers, count, lowest
from engine.fast.chance import below, fraction, generator
from engine.fast.compiler import inlined, kernel
from engine.fast.knowledge import Knowledge
from engine.fast.layouts import count_layouts, draw_layout, some_of
from engine.fast.position import COLUMNS, TURN, VOIDS, copy

Floats = NDArray[np.float64]


class Trust(NamedTuple):
    """How closely a seat is taken to follow the policy."""

    sharpness: float  # multiplies the policy's log-odds
    lapses: float  # the share of its cards that are put down to chance


# A partner is usually another `expert`; an opponent can be anything.
PARTNER = Trust(sharpness=0.5, lapses=0.07)
OPPONENT = Trust(sharpness=0.15, lapses=0.1)

# exp(-n / 16), by multiplication: `exp` itself differs in its last digit between machines.
_ODDS = np.array(list(accumulate(repeat(0.9394130628134758, 255), mul, initial=1.0)))


class Chain(NamedTuple):
    """The state of the Metropolis chain: its present layout, a proposed one, and how each fits."""

    known: Knowledge
    ways: Integers
    chance: Integers
    trust: Floats  # for each seat
    layout: Integers
    fits: Floats  # for each seat, the likelihood of its cards so far, given `layout`
    proposal: Integers
    proposed_fits: Floats
    past: Integers  # scratch space, as is `scores`
    scores: Integers


def start_chain(known: Knowledge, seed: str) -> Chain:
    trust = [OPPONENT if (seat ^ known.seat) & 1 else PARTNER for seat in range(4)]
    layout, proposal, past = np.zeros((3, COLUMNS), dtype=np.int64)
    # With fits of zero, the first proposal is accepted whatever it is.
    fits, proposed_fits = np.zeros((2, 4))
    scores = np.zeros(48, dtype=np.int64)
    ways, chance = count_layouts(known), generator(seed)
    return Chain(
        known, ways, chance, np.array(trust), layout, fits, proposal, proposed_fits, past, scores
    )


@inlined
def _chance_of(chain: Chain, weights: Weights, card: int) -> float:
    """How likely the seat to play in `chain.past` was to choose this card, or its equal."""
    cards, scores = distinct_cards(chain.past), chain.scores
    options = count(cards)
    if options == 1:
        return 1.0
    sharpness, lapses = chain.trust[chain.past[TURN], 0], chain.trust[chain.past[TURN], 1]
    best = scores[score_cards(chain.past, cards, weights, scores)]
    total = chosen = 0.0
    while cards:
        option = lowest(cards)
        cards &= cards - 1
        odds = _ODDS[min(int((best - scores[option]) * sharpness * (16 / SCALE**2)), 255)]
        total += odds
        chosen = odds if option <= card else chosen
    return float((1 - lapses) * chosen / total + lapses / options)


@kernel
def _fit(chain: Chain, weights: Weights, seat: int, floor: float) -> float:
    """The likelihood of a seat's cards with its proposed hand; 0 once it falls under `floor`."""
    known, past, fit = chain.known, chain.past, 1.0
    for index in range(len(known.plays) - 1, -1, -1):
        if known.history[index, TURN] == seat:
            copy(known.history[index], past)
            past[seat] |= chain.proposal[seat]
            # The policy sees the other hands as one set, so any of them can take the rest.
            past[seat ^ 1] |= known.unseen ^ chain.proposal[seat]
            fit *= _chance_of(chain, weights, known.plays[index])
            if fit < floor:
                return 0.0
    return fit


@inlined
def _may_hold(voids: int, seat: int) -> int:
    """The set of cards in the suits that a seat has not shown out of."""
    cards = 0
    for suit in range(4):
        cards |= WHOLE_SUIT * (~voids >> 4 * suit + seat & 1) << 12 * suit
    return cards


@inlined
def _propose_swap(chain: Chain) -> None:
    """Set `chain.proposal` to the present layout, with cards swapped between two hidden hands."""
    layout, chance = chain.layout, chain.chance
    step = below(chance, 3)
    one, other = chain.known.seat + 1 + step & 3, chain.known.seat + 1 + (step + 1) % 3 & 3
    offered = layout[one] & _may_hold(layout[VOIDS], other)
    asked = layout[other] & _may_hold(layout[VOIDS], one)
    number = min(count(offered), count(asked))
    number = min(number, 1 + below(chance, number + 1 >> 1))
    moved = some_of(offered, number, chance) | some_of(asked, number, chance)
    copy(layout, chain.proposal)
    chain.proposal[one] ^= moved
    chain.proposal[other] ^= moved


@kernel
def wander(chain: Chain, weights: Weights, steps: int) -> None:
    """Take some Metropolis steps, leaving the resulting layout in `chain.layout`.

    The first step proposes a whole new layout, because voids can put some layouts out of the reach
    of swaps.
    """
    for step in range(steps):
        if step == 0:
            draw_layout(chain.known, chain.ways, chain.chance, chain.proposal)
        else:
            _propose_swap(chain)
        # The threshold for acceptance is drawn first, so that most proposals can be rejected
        # before all their plays have been judged.
        bar = fraction(chain.chance)
        for seat in range(4):
            chain.proposed_fits[seat] = chain.fits[seat]
            if seat != chain.known.seat and chain.proposal[seat] != chain.layout[seat]:
                bar *= chain.fits[seat]
        accepted = True
        for seat in range(4):
            if accepted and seat != chain.known.seat and chain.proposal[seat] != chain.layout[seat]:
                fit = chain.proposed_fits[seat] = _fit(chain, weights, seat, bar)
                accepted = fit > 0
                bar /= fit if accepted else 1.0
        if accepted:
            copy(chain.proposal, chain.layout)
            for seat in range(4):
                chain.fits[seat] = chain.proposed_fits[seat]

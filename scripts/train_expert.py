"""Learn `expert`'s policy from nothing, by self-play: `python scripts/train_expert.py`.

In each round the policy plays some deals against itself. At every choice it searches: it rolls
each plausible card out to the end of the deal, and is then moved towards the cards that scored
best. One layout is enough for that search, the true one, because among deals that the policy
played itself the true layout is a fair sample of those that the seat should imagine.
"""

import argparse
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
from numpy.typing import NDArray

from engine.expert import features
from engine.expert.features import sight_of
from engine.expert.network import SCALE, WIDTH, Weights
from engine.expert.policy import WEIGHTS_FILE, aligned, distinct_cards, play_out, score_cards
from engine.fast.batch_kernels import deal_into, greedy_card
from engine.fast.bits import Integers, count, lowest, nth, suit_of
from engine.fast.chance import fraction, generator
from engine.fast.compiler import Function
from engine.fast.position import COLUMNS, PLAYED, POINTS, TURN, advance, copy

Floats = NDArray[np.float32]

ROUNDS = 14_000
DEALS_PER_ROUND = 256
LEARNING_RATE = 0.003
# In points: how much worse a card may be and still be played now and then. First and last round.
TEMPERATURE = (0.12, 0.04)
# A card that the policy gives less than this chance is rolled out only some of the time.
PLAUSIBLE = 0.1
# 24 rows of at most this size cannot overflow 16 bits.
LARGEST_WEIGHT = 8.0


def compiled(**options: bool) -> Callable[[Function], Function]:
    """Compile with numba. Unlike the engine's kernels, these may allocate memory."""
    njit: Any = numba.njit
    return cast("Callable[[Function], Function]", njit(**options))


@compiled(fastmath=True, _nrt=False)
def add_gradient(
    position: Integers, card: int, push: float, weights: Weights, gradient: Floats, room: Floats
) -> None:
    """Add the change of weights that raises this card's log-odds, `push` times."""
    sight, suit = sight_of(position), suit_of(card)
    bias = features.bank_of(sight) + features.BIAS + sight.place
    last = features.bank_of(sight) + features.OUTPUT + sight.place
    rows = (
        (bias,)  # noqa: RUF005 - numba cannot unpack into a tuple
        + features.hand_rows(sight)
        + features.suit_rows(sight, suit)
        + features.card_rows(sight, suit, card - 12 * suit)
        + features.trick_rows(sight)
    )
    used = len(rows) - (0 if sight.place else len(features.trick_rows(sight)))
    step = np.float32(push / SCALE)
    for unit in range(len(room)):
        room[unit] = 0
    for index in range(used):
        source = weights[rows[index]]
        for unit in range(len(room)):
            room[unit] += source[unit]
    source, target = weights[last], gradient[last]
    for unit in range(len(room)):
        target[unit] += step * max(room[unit], np.float32(0))
        room[unit] = step * source[unit] * (room[unit] > 0)
    for index in range(used):
        target = gradient[rows[index]]
        for unit in range(len(room)):
            target[unit] += room[unit]


@compiled()
def self_play(
    deals: Integers, weights: Weights, temperature: float, chance: Integers, gradient: Floats
) -> None:
    """Play the deals, and add up the gradient of expected points plus `temperature` × entropy."""
    scores, trial = np.zeros(48, np.int64), np.zeros(COLUMNS, np.int64)
    odds, shares, results = np.zeros(12), np.zeros(12), np.zeros(12)
    room = np.zeros(WIDTH, np.float32)
    for position in deals:
        while position[PLAYED] < 44:
            cards = distinct_cards(position)
            options, chosen = count(cards), lowest(cards)
            if options == 1:
                advance(position, chosen)
                continue
            best = scores[score_cards(position, cards, weights, scores)]
            total = 0.0
            for option in range(options):
                results[option] = (scores[nth(cards, option)] - best) / SCALE**2
                odds[option] = np.exp(results[option])
                total += odds[option]
                if fraction(chance) * total < odds[option]:
                    chosen = nth(cards, option)
            tried = 0
            for option in range(options):
                likelihood = odds[option] / total
                # A card that is tried less often counts for more when it is, so nothing is biased.
                is_tried = fraction(chance) * PLAUSIBLE < likelihood
                shares[option] = max(likelihood, PLAUSIBLE) * is_tried
                tried += is_tried
            all_shares = all_results = 0.0
            for option in range(options):
                if tried > 1 and shares[option]:
                    copy(position, trial)
                    advance(trial, nth(cards, option))
                    play_out(trial, weights, scores)
                    points = trial[POINTS + (position[TURN] & 1)]
                    results[option] = points - temperature * results[option]
                    all_shares += shares[option]
                    all_results += shares[option] * results[option]
            for option in range(options):
                if tried > 1 and shares[option]:
                    push = shares[option] * (all_shares * results[option] - all_results)
                    add_gradient(position, nth(cards, option), push, weights, gradient, room)
            advance(position, chosen)


@compiled()
def points_against_greedy(deals: Integers, weights: Weights) -> float:
    """What the policy alone scores, with no search. It is shown as progress, never trained on."""
    scores, total = np.zeros(48, np.int64), 0
    for position in deals:
        while position[PLAYED] < 48:
            if position[TURN] & 1:
                advance(position, greedy_card(position))
            else:
                advance(position, score_cards(position, distinct_cards(position), weights, scores))
        total += position[POINTS]
    return total / len(deals)


def new_deals(number: int, chance: Integers) -> Integers:
    deals = np.zeros((number, COLUMNS), np.int64)
    deal_into(deals, np.arange(48), chance)
    return deals


def quantised(weights: Floats) -> Weights:
    return aligned(np.rint(weights * SCALE).astype(np.int16))


def train(rounds: int, seed: int, out: Path) -> None:
    """Train the policy and save it to `out`.

    It uses Adam, with a learning rate that falls in a straight line to zero.
    """
    weights = np.random.RandomState(seed).normal(0, 0.05, (features.ROWS, WIDTH)).astype("f4")
    mean, square = np.zeros_like(weights), np.zeros_like(weights)
    chance = generator(seed)
    for done in range(1, rounds + 1):
        left = 1 - (done - 1) / rounds
        temperature = TEMPERATURE[1] + (TEMPERATURE[0] - TEMPERATURE[1]) * left
        # The constant keeps the averages of unused rows from decaying into slow subnormal floats.
        gradient = np.full_like(weights, 1e-12)
        deals = new_deals(DEALS_PER_ROUND, chance)
        self_play(deals, quantised(weights), temperature, chance, gradient)
        mean += 0.1 * (gradient - mean)
        square += max(0.002, 1 / done) * (gradient * gradient - square)
        weights *= 1 - 0.03 * LEARNING_RATE * left
        weights += LEARNING_RATE * left * mean / (np.sqrt(square) + 0.1)
        np.clip(weights, -LARGEST_WEIGHT, LARGEST_WEIGHT, out=weights)
        if done % max(1, rounds // 20) == 0 or done == rounds:
            np.savez_compressed(out, weights=quantised(weights))
            deals = new_deals(min(20_000, 40 * rounds), generator("progress"))
            points = points_against_greedy(deals, quantised(weights))
            spent = time.process_time()
            print(f"round {done}: {points:.2f} against greedy, {spent:.0f} s", file=sys.stderr)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    parser.add_argument("--seed", type=int, default=65)
    parser.add_argument("--out", type=Path, default=WEIGHTS_FILE)
    arguments = parser.parse_args()
    train(arguments.rounds, arguments.seed, arguments.out)

"""The engine's speed beside OpenSpiel's `hearts`: `python -m benchmarks.engine_speed`.

All play random deals on one core, shuffling included. They take turns, several times over,
so that a busy machine slows them alike; the ratios are medians over the turns.
"""

import argparse
import random
import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

import numpy as np
import pyspiel

from engine import DECK, Deal
from engine.fast import Batch


def open_spiel(game: Any, deals: int) -> tuple[int, int]:
    """Play random deals of Hearts. Returns the numbers of deals and of decisions."""
    choice, decisions = random.Random(0).choice, 0
    for _ in range(deals):
        state = game.new_initial_state()
        # Hearts deals through chance nodes, all uniform and all at the start. This is the quickest
        # way through them.
        while state.is_chance_node():
            state.apply_action(choice(state.legal_actions()))
        while not state.is_terminal():
            state.apply_action(choice(state.legal_actions()))
            decisions += 1
    return deals, decisions


def checked(deals: int) -> tuple[int, int]:
    choice, decisions = random.Random(0).choice, 0
    for number in range(deals):
        deal = Deal.from_seed("benchmark", number + 1)
        while not deal.is_over:
            deal.play(choice(deal.legal()))
            decisions += 1
    return deals, decisions


def batch(thousands: int) -> tuple[int, int]:
    deals = sum(len(Batch.deal(1000, seed).roll_out("random", seed)) for seed in range(thousands))
    return deals, deals * len(DECK)


def observed(thousands: int) -> tuple[int, int]:
    """As a learner steps a batch: an observation and a mask, a choice from the mask, a reward."""
    rng = np.random.default_rng(0)
    for seed in range(thousands):
        deals = Batch.deal(1000, seed)
        # A random order of the cards for each deal is a random policy that costs next to nothing.
        preference = rng.integers(1, 128, (1000, len(DECK)), dtype=np.int8)
        while not deals.is_over:
            deals.step((deals.observe()["action_mask"] * preference).argmax(axis=1))
    return 1000 * thousands, 1000 * thousands * len(DECK)


def rates(run: Callable[[], tuple[int, int]]) -> tuple[float, float]:
    started = time.process_time()
    deals, decisions = run()
    seconds = time.process_time() - started
    return deals / seconds, decisions / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=400, help="in each turn")
    parser.add_argument("--turns", type=int, default=31)
    arguments = parser.parse_args()
    batch(1)
    observed(1)
    runs = {
        "OpenSpiel hearts": partial(open_spiel, pyspiel.load_game("hearts"), arguments.deals),
        "engine.Deal": partial(checked, arguments.deals),
        "engine.fast.Batch": partial(batch, max(1, arguments.deals // 8)),
        "Batch, observed": partial(observed, max(1, arguments.deals // 80)),
    }
    turns = [[rates(run) for run in runs.values()] for _ in range(arguments.turns)]
    print(f"{'':18}{'deals/s':>12}{'ratio':>8}{'decisions/s':>14}{'ratio':>8}")
    for row, name in enumerate(runs):
        deals, decisions = (median(turn[row][i] for turn in turns) for i in (0, 1))
        ratios = [median(turn[row][i] / turn[0][i] for turn in turns) for i in (0, 1)]
        print(f"{name:18}{deals:12,.0f}{ratios[0]:8.2f}{decisions:14,.0f}{ratios[1]:8.2f}")


if __name__ == "__main__":
    main()

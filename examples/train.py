"""Trains a bot from nothing, with NumPy alone: `python examples/train.py mybot`.

A small network plays both sides of a batch of deals. At each move, every legal card is tried in
the true layout and played out greedily. The network sees only what its seat may know, and learns
to predict how many points each card gains on the others. The bot plays its best prediction.
"""

import argparse
import shutil
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine import DECK
from engine.fast import Batch
from engine.observation import POINTS, SIZE

Array = NDArray[np.float32]

DEALS, MINIBATCH, HIDDEN = 500, 512, (256, 128)
LEARNING_RATE, EXPLORATION = 0.002, 0.1


def layers_of(weights: list[Array], inputs: Array) -> list[Array]:
    """The inputs, each hidden layer, and last the worth of each card."""
    layers = [inputs]
    for matrix in weights[:-1]:
        layers.append(np.maximum(layers[-1] @ matrix, 0))
    return [*layers, layers[-1] @ weights[-1]]


def gains_of(batch: Batch, legal: NDArray[np.bool_]) -> Array:
    """For each legal card, the points that it brings its side over the mean of the legal cards."""
    rows, side, choices = np.arange(len(batch)), batch.turn % 2, legal.sum(axis=1)
    legal_first = np.argsort(~legal, axis=1, kind="stable")
    points = np.zeros(legal.shape, dtype=np.float32)
    for n in range(choices.max()):
        cards, trial = legal_first[rows, n % choices], batch.copy()
        trial.play(cards)
        points[rows, cards] = trial.roll_out("greedy")[rows, side]
    gains: Array = (points - points.mean(axis=1, where=legal, keepdims=True)) * legal
    return gains


def self_play(weights: list[Array], rng: np.random.Generator) -> list[Array]:
    """The inputs, masks and gains of every move that had a choice, in a batch of new deals."""
    batch, moves = Batch.deal(DEALS, seed=int(rng.integers(2**62))), []
    while not batch.is_over:
        seen = batch.observe()
        inputs, legal = seen["observation"].astype(np.float32), seen["action_mask"] == 1
        inputs[:, POINTS:] = 0  # The score so far does not change what a card is worth in points.
        has_choice = legal.sum(axis=1) > 1
        moves.append([part[has_choice] for part in (inputs, legal, gains_of(batch, legal))])
        worth = layers_of(weights, inputs)[-1] + EXPLORATION * rng.standard_normal(legal.shape)
        batch.play(np.where(legal, worth, -np.inf).argmax(axis=1))
    return [np.concatenate(part) for part in zip(*moves, strict=True)]


def gradients(weights: list[Array], inputs: Array, legal: Array, gains: Array) -> list[Array]:
    """Of the squared error between the gains and the predictions, both about their mean."""
    *layers, worth = layers_of(weights, inputs)
    error = (worth - worth.mean(axis=1, where=legal > 0, keepdims=True) - gains) * legal
    found: list[Array] = []
    for layer, matrix in zip(layers[::-1], weights[::-1], strict=True):
        found.insert(0, layer.T @ error)
        if layer is not inputs:
            error = error @ matrix.T * (layer > 0)
    return found


def train(rounds: int, rng: np.random.Generator) -> list[Array]:
    sizes = (SIZE, *HIDDEN, len(DECK))
    shapes = pairwise(sizes)
    weights = [rng.normal(0, shape[0] ** -0.5, shape).astype(np.float32) for shape in shapes]
    means, squares = ([np.zeros_like(matrix) for matrix in weights] for _ in range(2))
    for done in range(rounds):
        moves = self_play(weights, rng)
        rate = LEARNING_RATE * (1 - done / rounds)
        for rows in np.array_split(rng.permutation(len(moves[0])), len(moves[0]) // MINIBATCH):
            slopes = gradients(weights, *(part[rows] for part in moves))
            for matrix, mean, square, slope in zip(weights, means, squares, slopes, strict=True):
                mean += 0.1 * (slope - mean)  # Adam
                square += 0.01 * (slope * slope - square)
                matrix -= rate * mean / (np.sqrt(square) + 1e-8)
        print(f"Round {done + 1} of {rounds}", end="\r", flush=True)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to write the bot")
    parser.add_argument("--rounds", type=int, default=200, help=f"of {DEALS} deals each")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if (options.folder / "bot.py").exists():
        parser.error(f"{options.folder} already holds a bot. Choose another folder.")
    options.folder.mkdir(parents=True, exist_ok=True)
    weights = train(options.rounds, np.random.default_rng(options.seed))
    np.savez(options.folder / "weights.npz", *weights)
    shutil.copyfile(Path(__file__).with_name("trained_bot.py"), options.folder / "bot.py")
    (options.folder / "bot.toml").write_text('run = ["python", "bot.py"]\n')
    print(f"\nWrote the bot. Try: sixtyfive play {options.folder} steady --duplicate")


if __name__ == "__main__":
    main()

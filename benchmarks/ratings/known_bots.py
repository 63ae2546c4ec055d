"""Bots whose true strengths are known: `steady`, playing a share of its cards at random."""

import json
from collections.abc import Sequence
from math import log10
from pathlib import Path
from random import Random

import numpy as np

from engine import View, play_match
from engine.house.steady import Steady
from ratings.algorithms.results import Played

SHARES = tuple(number / 50 for number in range(30))


class Careless(Steady):
    def __init__(self, share: float) -> None:
        self._share, self._random = share, Random(0)

    def start(self, seat: str, target: int, seed: int) -> None:
        self._random.seed(f"{seed} {self._share}")

    def choose(self, view: View) -> str:
        if self._random.random() < self._share:
            return self._random.choice(view.legal)
        return super().choose(view)


def play_duplicate(shares: Sequence[float], one: int, other: int, seed: str) -> list[Played]:
    """Two real matches on the same cards, between the bots at these places in `shares`."""
    legs = []
    for ns, ew in (one, other), (other, one):
        seats = zip("NSEW", (ns, ns, ew, ew), strict=True)
        record = play_match({seat: Careless(shares[bot]) for seat, bot in seats}, seed)
        won, points = record.winner == "NS", record.points["NS"]
        legs.append(Played((ns, ns), (ew, ew), won, points, len(record.deals), seed))
    return legs


def true_ratings(matches: int, kept_in: Path | None) -> dict[float, float]:
    """The rating of each of `SHARES`, from its wins alone in that many matches against `steady`.

    A parabola through all the measurements removes most of the luck of each.
    """
    if kept_in and kept_in.exists():
        scores = json.loads(kept_in.read_text())
    else:
        scores = [_score_against_steady(share, matches) for share in SHARES[1:]]
        if kept_in:
            kept_in.write_text(json.dumps(scores))
    gaps = np.array([400 * log10(score / (1 - score)) for score in scores])
    weights = np.sqrt([score * (1 - score) for score in scores])
    powers = np.array([[share, share**2] for share in SHARES])
    curve = np.linalg.lstsq(powers[1:] * weights[:, None], gaps * weights)[0]
    return dict(zip(SHARES, (1500 + powers @ curve).tolist(), strict=True))


def _score_against_steady(share: float, matches: int) -> float:
    wins = 0.0
    for number in range(matches // 2):
        first, second = play_duplicate([share, 0], 0, 1, f"truth {share} {number}")
        wins += first.won + 1 - second.won
    return max(wins, 0.5) / matches

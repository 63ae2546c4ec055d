"""Ratings of bots of known strength: `python -m benchmarks.ratings.bots [--truth FILE]`.

Every match is really played. Both models are given the same matches.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from math import hypot, sqrt
from pathlib import Path
from random import Random
from statistics import mean

import click
import numpy as np
from openskill.models import PlackettLuce

from benchmarks.ratings.known_bots import SHARES, play_duplicate, true_ratings
from ladder.choosing import choose_pairings
from ladder.queries import Rung
from ratings.algorithms.joint import Played, fit_jointly
from ratings.algorithms.strength import ELO, Estimate
from tournaments.contests.format import tables_in_round
from tournaments.contests.pairing import pair_least_sure

ANCHOR = 0
BUDGET = 750
PAIRINGS_AT_ONCE = 8


class Field:
    """`steady` and some bots, with the matches that they have played."""

    def __init__(self, shares: Sequence[float], run: int) -> None:
        self.shares = [0.0, *Random(run).sample(list(shares), len(shares))]
        self.bots = list(range(1, len(self.shares)))
        self.matches: list[Played] = []
        self.seed = f"{len(shares)} bots, run {run}"

    def play(self, one: int, other: int, cards: object = None) -> None:
        seed = f"{self.seed}, {len(self.matches) if cards is None else cards}"
        self.matches += play_duplicate(self.shares, one, other, seed)

    def climb(self, bots: Sequence[int], until: int) -> None:
        """Let the ladder choose among these bots, until that many matches have been played."""
        players = [ANCHOR, *bots]
        while room := min(PAIRINGS_AT_ONCE, (until - len(self.matches)) // 2):
            fit = fit_jointly(self.matches, ANCHOR, players)
            rungs = [Rung(n, n or None, *fit.strength((n, n)), 0) for n in players]
            margins = fit_jointly(self.matches, ANCHOR, players, margins_only=True)
            if not (pairings := choose_pairings(rungs, margins, (), room)):
                return
            for one, other in pairings:
                self.play(one.player, other.player)


def all_at_once(run: int) -> Field:
    field = Field([*SHARES, SHARES[0], SHARES[10]], run)
    field.climb(field.bots, BUDGET)
    return field


def one_by_one(run: int) -> Field:
    field = Field([*SHARES, SHARES[0], SHARES[10]], run)
    for count in field.bots:
        field.climb(field.bots[:count], BUDGET * count // len(field.bots))
    return field


def closed_tournament(run: int) -> Field:
    """Ten weak bots and two copies of `steady` play each other, then 24 ladder matches."""
    field = Field([*SHARES[20:], 0, 0], run)
    for one, other in [*combinations(field.bots, 2)] * 2:
        field.play(one, other)
    field.climb(field.bots, len(field.matches) + 24)
    return field


def contest(run: int) -> Field:
    """A final between thirty. `steady` does not play, so only their order can be judged."""
    field = Field(SHARES, run)
    while tables := tables_in_round(len(field.bots), len(field.matches), BUDGET, 2):
        fit = fit_jointly(field.matches, players=field.bots, margins_only=True)
        cards = f"round after {len(field.matches)}"
        for one, other in pair_least_sure(field.bots, fit, tables):
            field.play(one, other, cards)
    return field


def by_joint_fit(field: Field) -> dict[int, Estimate]:
    fit = fit_jointly(field.matches, ANCHOR, field.bots)
    return {bot: fit.strength((bot, bot)) for bot in field.bots}


def by_openskill(field: Field) -> dict[int, Estimate]:
    """Its default model with no drift, put on Elo's scale, with `steady` held still."""
    model = PlackettLuce(tau=0)
    known = {bot: model.rating() for bot in field.bots} | {ANCHOR: model.rating(sigma=1e-6)}
    for match in field.matches:
        winner, loser = (match.first[0], match.second[0])[:: 1 if match.won else -1]
        (known[winner],), (known[loser],) = model.rate([[known[winner]], [known[loser]]])
    scale = 1 / (ELO * sqrt(2) * model.beta)
    zero = 1500 - scale * known[ANCHOR].mu
    return {n: Estimate(zero + scale * known[n].mu, scale * known[n].sigma) for n in field.bots}


MODELS = {"joint fit": by_joint_fit, "openskill": by_openskill}


def judge(
    field: Field, found: dict[int, Estimate], truth: dict[float, float]
) -> Iterator[tuple[str, float]]:
    true = {bot: truth[field.shares[bot]] for bot in field.bots}
    distinct = list({field.shares[bot]: bot for bot in field.bots}.values())
    orders = np.array([(true[bot], found[bot].mean) for bot in distinct]).argsort(0).argsort(0)
    yield "rank correlation", np.asarray(np.corrcoef(orders.T))[0, 1]
    if not any(ANCHOR in match.first for match in field.matches):
        return
    for bot, (rating, deviation) in found.items():
        yield "within two deviations", abs(rating - true[bot]) <= 2 * deviation
        yield "mean error", abs(rating - true[bot])
        yield "mean deviation", deviation
    for one, other in combinations(field.bots, 2):
        if field.shares[one] == field.shares[other]:
            gap = abs(found[one].mean - found[other].mean)
            yield "copies agree", gap <= 2 * hypot(found[one].deviation, found[other].deviation)
            yield "gap between copies", gap


@click.command()
@click.option("--runs", default=5, show_default=True)
@click.option("--length", default=600, show_default=True, help="Matches that measure each bot.")
@click.option("--truth", "kept_in", type=Path, help="A file that keeps those measurements.")
def main(runs: int, length: int, kept_in: Path | None) -> None:
    truth = true_ratings(length, kept_in)
    print(f"True ratings go from {max(truth.values()):.0f} to {min(truth.values()):.0f}.")
    arrivals: list[Callable[[int], Field]] = [all_at_once, one_by_one, closed_tournament, contest]
    for arrival in arrivals:
        fields = [arrival(run) for run in range(runs)]
        print(f"\n{arrival.__name__}: {mean(len(f.matches) for f in fields):.0f} matches")
        for name, model in MODELS.items():
            figures = defaultdict(list)
            for field in fields:
                for what, figure in judge(field, model(field), truth):
                    figures[what].append(float(figure))
            means = ", ".join(f"{what} {mean(values):.3f}" for what, values in figures.items())
            lowest = min(figures["rank correlation"])
            print(f"  {name}: {means}, lowest correlation {lowest:.3f}", flush=True)


if __name__ == "__main__":
    main()

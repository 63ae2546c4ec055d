"""`sixtyfive play --sprt` on points and on wins: `python -m benchmarks.sprt_errors`.

Each matchup plays a pool of real duplicate pairs, and the tests draw their pairs from that pool. A
drawn pair is handed over with A and B exchanged just often enough to make the true difference
exactly 0 or exactly 20 Elo.
"""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from random import Random

from benchmarks.baselines import Greedy
from engine import SEATS, SIDES, MatchRecord, Player, View, derive_seed, other_side, play_match
from engine.arena.statistics import Sprt
from engine.arena.tally import Evidence, Tally
from engine.house.steady import Steady

Pair = list[tuple[MatchRecord, str]]
"""Each leg's record, and the side at which A sat."""

EVIDENCE: tuple[Evidence, ...] = ("wins", "points")
INTERVAL_PAIRS = 50


class Sloppy(Steady):
    """`steady` with a share of random cards, drawn from the protocol's seed."""

    def __init__(self, share: float) -> None:
        self._share = share

    def start(self, seat: str, target: int, seed: int) -> None:
        self._random = Random(seed)

    def choose(self, view: View) -> str:
        slips, pick = self._random.random() < self._share, self._random.random()
        return view.legal[int(pick * len(view.legal))] if slips else super().choose(view)


class Trader(Steady):
    """Plays for the deal and not for its points: it stops trying once the deal looks decided."""

    def choose(self, view: View) -> str:
        low, high = sorted(view.points.values())
        return view.legal[0] if high >= 33 or high - low >= 10 else super().choose(view)


MATCHUPS: dict[str, tuple[Callable[[], Player], Callable[[], Player]]] = {
    "steady, and with 3% of random cards": (Steady, partial(Sloppy, 0.03)),
    "steady with 10% and with 14%": (partial(Sloppy, 0.10), partial(Sloppy, 0.14)),
    "steady with 22%, and greedy": (partial(Sloppy, 0.22), Greedy),
}


def play_pool(a: Callable[[], Player], b: Callable[[], Player], pairs: int) -> list[Pair]:
    def leg(number: int, side: str) -> tuple[MatchRecord, str]:
        players = {seat: a() if seat in side else b() for seat in SEATS}
        return play_match(players, derive_seed("sprt", number)), side

    return [[leg(number, side) for side in SIDES] for number in range(pairs)]


def tally_of(pairs: Iterator[Pair], on: Evidence, test: Sprt | None = None) -> Tally:
    tally = Tally(True, test, judge_on=on)
    for pair in pairs:
        for record, side in pair:
            tally.add(record, side)
        if tally.verdict:
            break
    return tally


def draws(pool: list[Pair], exchanged: float, rng: Random) -> Iterator[Pair]:
    while True:
        pair = rng.choice(pool)
        yield [(r, other_side(side)) for r, side in pair] if rng.random() < exchanged else pair


def describe(name: str, pool: list[Pair]) -> dict[Evidence, float]:
    """Print and return the Elo difference of the whole pool, by each kind of evidence."""
    whole = tally_of(iter(pool), "points")
    intervals = {on: whole.elo_interval(on) for on in EVIDENCE}
    told = ", ".join(
        "{} {:+.0f} ({:+.0f} to {:+.0f})".format(on, *intervals[on]) for on in EVIDENCE
    )
    print(f"{name}, {2 * len(pool)} matches: {told}", flush=True)
    return {on: interval[0] for on, interval in intervals.items()}


def compare(name: str, pool: list[Pair], runs: int, rng: Random) -> None:
    test, elos, lengths = Sprt(), describe(name, pool), {}
    for on in EVIDENCE:
        if elos[on] < test.elo:
            raise SystemExit("This pool is too small to show a gain: raise --pairs.")
        cells, lengths[on] = [], 0.0
        for truth, wrong in ((0, "better"), (test.elo, "not_better")):
            source = draws(pool, (1 - truth / elos[on]) / 2, rng)
            tallies = [tally_of(source, on, test) for _ in range(runs)]
            errors = sum(tally.verdict == wrong for tally in tallies) / runs
            matches = sum(tally.matches for tally in tallies) / runs
            warned = sum(tally.disagree for tally in tallies) / runs
            cells.append(
                f"{truth:+} Elo: wrong {errors:.1%}, warned {warned:.1%}, {matches:.0f} matches"
            )
            lengths[on] += matches
        source = draws(pool, 0, rng)
        short = [tally_of(islice(source, INTERVAL_PAIRS), on).elo_interval() for _ in range(runs)]
        inside = sum(low <= elos["wins"] <= high for _, low, high in short) / runs
        width = sum(high - low for _, low, high in short) / runs
        cells.append(f"{2 * INTERVAL_PAIRS} matches: ±{width / 2:.0f} holds the truth {inside:.1%}")
        print(f"  on {on}: " + "; ".join(cells), flush=True)
    print(f"  wins need {lengths['wins'] / lengths['points']:.1f} times the matches")


def show_warning(pool: list[Pair], runs: int, rng: Random) -> None:
    describe("a bot that stops trying in decided deals, and steady", pool)
    for pairs in (50, 200, 1000):
        tallies = (tally_of(islice(draws(pool, 0, rng), pairs), "points") for _ in range(runs))
        print(f"  {2 * pairs} matches: warned {sum(t.disagree for t in tallies) / runs:.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=2000, help="in each pool")
    parser.add_argument("--runs", type=int, default=500, help="tests for each figure")
    options, rng = parser.parse_args(), Random(65)
    show_warning(play_pool(Trader, Steady, options.pairs // 2), options.runs // 5, rng)
    for name, (a, b) in MATCHUPS.items():
        compare(name, play_pool(a, b, options.pairs), options.runs, rng)


if __name__ == "__main__":
    main()

"""What `sixtyfive play` tells a person, while it runs and afterwards."""

import math
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Protocol

import click

from engine.arena.series import AllPlayAll, Series
from engine.arena.statistics import Interval
from engine.arena.tally import Tally
from engine.record import MatchRecord
from engine.runner.table import Played
from sixtyfive.cli.sides import show_evidence


class Scoreboard(Protocol):
    """Takes the records of a series in order, and says what they show."""

    @property
    def series(self) -> Series | AllPlayAll: ...

    @property
    def matches(self) -> int: ...

    @property
    def has_results(self) -> bool:
        """Whether there is enough to report on."""

    @property
    def is_settled(self) -> bool:
        """Whether the series can stop early."""

    @property
    def headline(self) -> str:
        """A few words for the progress bar."""

    def add(self, record: MatchRecord) -> None: ...

    def to_json(self) -> dict[str, Any]: ...

    def report(self) -> Iterator[str]: ...

    def warnings(self) -> list[str]: ...


def narrated(results: Iterable[Played], logs: bool) -> Iterator[Played]:
    """Explain each bot's first forfeit, and with `logs` show all that the bots wrote."""
    explained = set()
    for number, played in enumerate(results, 1):
        for seat, said in played.reports.items():
            name = played.record.seats[seat]
            if said.fault and (logs or name not in explained):
                explained.add(name)
                reason = said.fault.reason
                click.echo(f"{name} forfeits match {number} ({reason}). {said.fault}", err=True)
                show_evidence(said.last_message, said.log)
            elif logs and said.log:
                click.echo(f"{name}, match {number}, seat {seat}:\n{said.log.rstrip()}", err=True)
        yield played


@contextmanager
def progress(total: int) -> Iterator[Callable[[Scoreboard], None]]:
    if not sys.stderr.isatty():
        yield lambda board: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Playing", total=total)
        yield lambda board: bar.update(task, completed=board.matches, description=board.headline)


@dataclass(frozen=True)
class Duel:
    """The scoreboard of two sides."""

    names: tuple[str, str]
    series: Series
    tally: Tally

    @property
    def matches(self) -> int:
        return self.tally.matches

    @property
    def has_results(self) -> bool:
        return bool(self.tally.samples)

    @property
    def is_settled(self) -> bool:
        return self.tally.verdict is not None

    @property
    def headline(self) -> str:
        return "{} to {}".format(*self.tally.wins)

    def add(self, record: MatchRecord) -> None:
        self.tally.add(record, self.series.side_of_a(self.matches))

    def to_json(self) -> dict[str, Any]:
        return self.tally.to_json()

    def report(self) -> Iterator[str]:
        tally, width = self.tally, max(map(len, self.names))
        yield f"{'':{width}}    Wins   Share  Points a deal  Forfeits"
        for name, wins, points, forfeits in zip(
            self.names, tally.wins, tally.points_per_deal, tally.forfeits, strict=True
        ):
            yield f"{name:{width}} {wins:7} {wins / tally.matches:7.1%} {points:14.2f} {forfeits:9}"
        yield f"\nElo difference: {_in_words(tally.elo_interval())}"
        if tally.judged_on == "points":
            yield f"From wins alone: {_in_words(tally.elo_interval('wins'))}"
            yield "The first is from points, and assumes that neither side trades points for wins."
        elif tally.wants_points and any(tally.forfeits):
            yield "This is from wins alone, because points do not show what a forfeit costs."
        if test := tally.sprt:
            a, b = self.names
            yield {
                "better": f"{a} is better than {b}.",
                "not_better": f"{a} is not better than {b} by {test.elo} Elo or more.",
                None: "Not settled yet: allow more --matches.",
            }[tally.verdict]
            yield (
                f"The test, on {tally.judged_on}, errs about {test.error:.0%} of the time, "
                "either way."
            )
        yield f"Matches: {tally.matches}. Seed: {self.series.seed}"

    def warnings(self) -> list[str]:
        if not self.tally.disagree:
            return []
        points = _in_words(self.tally.elo_interval("points"))
        wins = _in_words(self.tally.elo_interval("wins"))
        return [
            f"Warning: wins and points disagree. Points give {points}, and wins {wins}. One side "
            "may give up points to win matches, so the result is from wins. Use --sprt-on wins "
            "for these two."
        ]


def _in_words(interval: Interval) -> str:
    elo, low, high = (
        f"{value:+.0f}" if math.isinf(value) else f"{round(value):+}" for value in interval
    )
    return f"{elo} (95% interval: {low} to {high})"

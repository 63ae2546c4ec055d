"""The table of strengths that `sixtyfive play` gives for three sides or more. It loads NumPy."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from engine import SIDES, MatchRecord, side_of
from engine.arena.series import AllPlayAll
from ratings.algorithms.joint import JointFit, Played, fit_jointly


@dataclass
class Totals:
    matches: int = 0
    wins: int = 0
    points: int = 0
    deals: int = 0
    forfeits: int = 0


class Field:
    """Rates the sides by the fit that the site uses for its bots. They centre on 1500."""

    is_settled = False
    headline = "Playing"

    def __init__(self, names: Sequence[str], series: AllPlayAll) -> None:
        self.series = series
        self._names = names
        self._totals = [Totals() for _ in names]
        self._played: list[Played] = []

    @property
    def matches(self) -> int:
        return len(self._played)

    @property
    def has_results(self) -> bool:
        return self.matches >= 2 * len(self.series.meetings)

    def add(self, record: MatchRecord) -> None:
        ns, ew = self.series.seating(self.matches)
        deals = sum(deal.points is not None for deal in record.deals)
        for side, totals in zip(SIDES, (self._totals[ns], self._totals[ew]), strict=True):
            totals.matches += 1
            totals.wins += record.winner == side
            totals.points += record.points[side]
            totals.deals += deals
            totals.forfeits += bool(record.forfeit and side_of(record.forfeit.seat) == side)
        self._played.append(
            Played(
                (ns, ns),
                (ew, ew),
                won=record.winner == "NS",
                points=record.points["NS"],
                deals=deals,
                cards=record.seed,
                target=record.target,
                forfeit=record.forfeit is not None,
            )
        )

    def to_json(self) -> dict[str, Any]:
        return {"matches": self.matches, "sides": self._rows(fit_jointly(self._played))}

    def report(self) -> Iterator[str]:
        fit = fit_jointly(self._played)
        rows = self._rows(fit)
        order = sorted(range(len(rows)), key=lambda number: -rows[number]["strength"])
        width = max(map(len, self._names))
        yield f"{'':{width}}  Strength  95% interval  Strongest     Won  Points a deal  Forfeits"
        for row in (rows[number] for number in order):
            interval = "{:.0f} to {:.0f}".format(*row["interval"])
            yield (
                f"{row['name']:{width}}  {row['strength']:8.0f}  {interval:>12}  "
                f"{row['chance_of_first']:9.0%}  {row['wins'] / row['matches']:6.1%}  "
                f"{row['points_per_deal']:13.2f}  {row['forfeits']:8}"
            )
        yield "\nStrengths are in Elo, around a weighted average of 1500."
        for upper, lower in pairwise(order):
            if not fit.difference((upper, upper), (lower, lower)).is_clear:
                yield f"{self._names[upper]} and {self._names[lower]} cannot be told apart yet."
        yield f"Matches: {self.matches}. Seed: {self.series.seed}"

    def warnings(self) -> list[str]:
        return []

    def _rows(self, fit: JointFit) -> list[dict[str, Any]]:
        """A row for each side, in the order in which they were given."""
        sides = [(number, number) for number in range(len(self._names))]
        firsts = fit.chances_of_first(sides)
        rows = []
        for name, side, first, totals in zip(self._names, sides, firsts, self._totals, strict=True):
            strength = fit.strength(side)
            rows.append(
                {
                    "name": name,
                    "strength": round(strength.mean, 1),
                    "interval": [round(end, 1) for end in strength.interval],
                    "chance_of_first": round(first, 3),
                    "matches": totals.matches,
                    "wins": totals.wins,
                    "points_per_deal": round(totals.points / max(totals.deals, 1), 3),
                    "forfeits": totals.forfeits,
                }
            )
        return rows

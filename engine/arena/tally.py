"""The running totals of a series, side A first, and what they prove."""

import math
from collections import Counter
from typing import Any, Literal

from engine.arena.statistics import Interval, Margins, Sprt, elo_interval
from engine.cards import other_side, side_of
from engine.record import MatchRecord
from engine.scoring import DEFAULT_TARGET

Evidence = Literal["points", "wins"]

# Points are not believed before the wins have had this many pairs in which to contradict them.
FEWEST_PAIRS = 10
# They disagree when the Elo from points lies outside the 98% interval from wins. The two come
# from the same matches, so an honest pair of bots is accused well under 2% of the time.
CHI_SQUARED_98 = 5.412


class Tally:
    """The running count of a series between two sides.

    It judges by points where it can, and by wins after a forfeit or where the two disagree.
    """

    def __init__(
        self,
        duplicate: bool,
        sprt: Sprt | None = None,
        target: int = DEFAULT_TARGET,
        judge_on: Evidence = "points",
    ) -> None:
        self.sprt = sprt
        self.verdict: str | None = None
        self.matches = self.deals = 0
        self.wins, self.points, self.forfeits = [0, 0], [0, 0], [0, 0]
        self.samples: Counter[float] = Counter()
        self.margins = Margins(target)
        self.wants_points = duplicate and judge_on == "points"
        self._legs_in_a_sample = 2 if duplicate else 1
        self._legs: list[tuple[MatchRecord, str]] = []
        # Once wins have contradicted a verdict from points, only they can end the test.
        self._contradicted = False

    def add(self, record: MatchRecord, side_of_a: str) -> None:
        self.matches += 1
        self.deals += sum(deal.points is not None for deal in record.deals)
        points = record.points
        for index, side in enumerate((side_of_a, other_side(side_of_a))):
            self.wins[index] += record.winner == side
            self.points[index] += points[side]
            self.forfeits[index] += bool(record.forfeit and side_of(record.forfeit.seat) == side)
        self._legs.append((record, side_of_a))
        if len(self._legs) == self._legs_in_a_sample:
            self._add_sample()
            self.verdict = self._verdict(self.sprt) if self.sprt else None

    def _add_sample(self) -> None:
        legs, self._legs = self._legs, []
        self.samples[sum(record.winner == side for record, side in legs) / len(legs)] += 1
        if self.wants_points and not any(self.forfeits):
            points = ([d.points[side] for d in record.deals if d.points] for record, side in legs)
            self.margins.add(*points)

    def _verdict(self, test: Sprt) -> str | None:
        if self.has_points and not self._contradicted:
            verdict = test.verdict_of(self.margins.log_likelihood_ratio(test.elo))
            if not verdict or self.margins.pairs < FEWEST_PAIRS:
                return None
            if not self.disagree:
                return verdict
            self._contradicted = True
        return test.verdict(self.samples)

    @property
    def has_points(self) -> bool:
        """Whether points can tell the strength. They cannot show what a forfeit costs."""
        return self.margins.pairs > 0 and not any(self.forfeits)

    @property
    def disagree(self) -> bool:
        """Whether the points promise a share of wins that the wins rule out."""
        if not self.has_points:
            return False
        _, low, high = elo_interval(self.samples, CHI_SQUARED_98)
        return self._contradicted or not low <= self.margins.elo_interval()[0] <= high

    @property
    def judged_on(self) -> Evidence:
        return "points" if self.has_points and not self.disagree else "wins"

    def elo_interval(self, evidence: Evidence | None = None) -> Interval:
        """The Elo difference and the ends of its 95% interval, by default from `judged_on`."""
        if (evidence or self.judged_on) == "points":
            return self.margins.elo_interval()
        return elo_interval(self.samples)

    @property
    def points_per_deal(self) -> list[float]:
        return [round(points / max(self.deals, 1), 3) for points in self.points]

    def to_json(self) -> dict[str, Any]:
        summary = {
            "matches": self.matches,
            "wins": self.wins,
            "points_per_deal": self.points_per_deal,
            "forfeits": self.forfeits,
            **_elo_json(self.elo_interval()),
            "judged_on": self.judged_on,
            "from_wins": _elo_json(self.elo_interval("wins")),
            "from_points": _elo_json(self.elo_interval("points")) if self.has_points else None,
            "disagree": self.disagree,
        }
        return summary | ({"sprt": self.verdict or "undecided"} if self.sprt else {})


def _elo_json(interval: Interval) -> dict[str, Any]:
    elo, low, high = (round(value, 1) + 0.0 if math.isfinite(value) else None for value in interval)
    return {"elo": elo, "elo_interval": [low, high]}

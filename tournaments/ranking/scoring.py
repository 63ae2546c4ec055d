"""How a result becomes a score: who wins a pairing, and what each kind of round is worth."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import dropwhile
from math import ceil
from operator import attrgetter
from typing import NamedTuple

WIN = 1
DRAW = 0.5
LOSS = 0

Totals = tuple[int, int]


class OutcomeKind(StrEnum):
    PLAYED = "played"
    FORFEIT = "forfeit"
    DOUBLE_FORFEIT = "double_forfeit"
    PENDING = "pending"  # paired, with no result yet
    BYE = "bye"
    HALF_BYE = "half_bye"  # the site gives none, but FIDE's worked examples of tie-breaks do
    ABSENT = "absent"  # skipped, not yet entered, or withdrawn
    SIT_OUT = "sit_out"  # in a mêlée


MATCHES = frozenset({OutcomeKind.PLAYED, OutcomeKind.FORFEIT, OutcomeKind.DOUBLE_FORFEIT})


class Outcome(NamedTuple):
    """A pairing of sides `a` and `b` (one entry each, two in a mêlée), or a round off for `a`.

    `score` is side a's share of a match played or forfeited: 1, 0, or a half for a draw. `faults`
    counts the matches of a played pairing that each side's bots forfeited.
    """

    round: int
    kind: OutcomeKind
    a: tuple[int, ...]
    b: tuple[int, ...] = ()
    score: float = 0
    victory_points: tuple[int, int] | None = None
    points: tuple[int, int] | None = None
    faults: Totals = (0, 0)


class Line(NamedTuple):
    """One round of one entry. The two differences are None where there is nothing to count."""

    round: int
    kind: OutcomeKind
    opponents: tuple[int, ...] = ()
    score: float = 0
    victory_point_difference: int | None = None
    point_difference: int | None = None
    points: int = 0
    faults: int = 0


class RankedOn(StrEnum):
    """What orders the standings, before any tie-break."""

    WINS = "wins"
    POINTS = "points"
    FIELD = "field"


def score_of_pairing(
    wins: Totals, victory_points: Totals, points: Totals | None, faults: Totals = (0, 0)
) -> float | None:
    """The first side's score for a pairing that was played, or None while it is level.

    More matches won decide it, then fewer forfeited, then more victory points, then more points.
    """
    for first, second in (wins, faults[::-1], victory_points, points or (0, 0)):
        if first != second:
            return WIN if first > second else LOSS
    return None


@dataclass(frozen=True, slots=True)
class Scoring:
    """What a format's rounds are worth.

    With `counts_unplayed_rounds`, an entry has a line for each round that it missed, and the
    tie-breaks value those as FIDE does. A bye scores nothing up to round `all_meet_until`,
    because where all meet all, all sit out alike. A bye and a round sat out are each worth
    `unplayed_points`, in any round, and a win by forfeit at least that.
    """

    counts_unplayed_rounds: bool = False
    all_meet_until: float = 0
    ranked_on: RankedOn = RankedOn.WINS
    unplayed_points: int = 0

    def lines(self, entries: Iterable[int], outcomes: Iterable[Outcome]) -> dict[int, list[Line]]:
        """Each entry's rounds in order, with what it scored in each."""
        lines: dict[int, list[Line]] = {entry: [] for entry in entries}
        rounds, kinds = set(), set()
        for outcome in outcomes:
            rounds.add(outcome.round)
            kinds.add(outcome.kind)
            ours, theirs = self._both_sides(outcome)
            for entry in outcome.a:
                lines[entry].append(ours)
            for entry in outcome.b:
                lines[entry].append(theirs)
        for own in lines.values():
            if self.counts_unplayed_rounds:
                missed = rounds - {line.round for line in own}
                own += [Line(number, OutcomeKind.ABSENT) for number in missed]
            own.sort(key=attrgetter("round"))
        if OutcomeKind.SIT_OUT in kinds:
            for own in lines.values():
                _score_sitting_out(own)
        if OutcomeKind.FORFEIT in kinds:
            usual_win = _average_win(line for own in lines.values() for line in own)
            for own in lines.values():
                _score_wins_by_forfeit(own, usual_win)
        return lines

    def total(self, lines: Sequence[Line], starting_score: float = 0) -> float:
        """An entry's score. It is rounded, so that averages equal as fractions are equal here."""
        return round(starting_score + sum(line.score for line in lines), 9)

    def merit(self, score: float, points: int) -> float:
        """The one of an entry's two totals that ranks it."""
        return points if self.ranked_on is RankedOn.POINTS else score

    def missed(self, lines: Sequence[Line]) -> int:
        """How many matches an entry has forfeited, or has been absent from since it arrived."""
        count = 0
        for line in dropwhile(lambda line: line.kind is OutcomeKind.ABSENT, lines):
            if line.kind is OutcomeKind.PLAYED:
                count += line.faults
            elif line.kind is OutcomeKind.ABSENT:
                # Where all meet all, a missed match is a forfeit, and this is only a bye.
                count += line.round > self.all_meet_until
            elif line.kind in MATCHES:
                count += not line.score
        return count

    def _both_sides(self, outcome: Outcome) -> tuple[Line, Line]:
        number, kind, a, b, score, victory_points, points, faults = outcome
        if kind is not OutcomeKind.PLAYED:
            (ours, theirs), given = self._unplayed_scores(outcome), self._unplayed_points(outcome)
            return (
                Line(number, kind, b, ours, points=given[0], faults=faults[0]),
                Line(number, kind, a, theirs, points=given[1], faults=faults[1]),
            )
        leads, margins, points = _margins(victory_points), _margins(points), points or (0, 0)
        return (
            Line(number, kind, b, score, leads[0], margins[0], points[0], faults[0]),
            Line(number, kind, a, WIN - score, leads[1], margins[1], points[1], faults[1]),
        )

    def _unplayed_scores(self, outcome: Outcome) -> tuple[float, float]:
        if outcome.kind is OutcomeKind.FORFEIT:
            return outcome.score, WIN - outcome.score
        if outcome.round > self.all_meet_until:
            if outcome.kind is OutcomeKind.BYE:
                return WIN, LOSS
            if outcome.kind is OutcomeKind.HALF_BYE:
                return DRAW, LOSS
        return LOSS, LOSS

    def _unplayed_points(self, outcome: Outcome) -> Totals:
        if outcome.kind is OutcomeKind.FORFEIT:
            return (self.unplayed_points, 0) if outcome.score else (0, self.unplayed_points)
        if outcome.kind in (OutcomeKind.BYE, OutcomeKind.SIT_OUT):
            return self.unplayed_points, 0
        return 0, 0


def _score_sitting_out(lines: list[Line]) -> None:
    """Give each round that a player sat out the average of the player's own matches."""
    scores = [line.score for line in lines if line.kind in MATCHES]
    average = sum(scores) / len(scores) if scores else LOSS
    for index, line in enumerate(lines):
        if line.kind is OutcomeKind.SIT_OUT:
            lines[index] = line._replace(score=average)


def _score_wins_by_forfeit(lines: list[Line], usual_win: Totals | None) -> None:
    """Make up for what an entry could not earn because its opponents stayed away.

    It gets the margins of its average win, or else of the field's `usual_win`, and at least its
    average points. That average counts a round that it forfeited or missed as 0, so that staying
    away cannot raise it.
    """
    won = [at for at, line in enumerate(lines) if line.kind is OutcomeKind.FORFEIT and line.score]
    if not won:
        return
    margins = _average_win(lines) or usual_win or (None, None)
    due = (*MATCHES, OutcomeKind.ABSENT)
    points = [line.points for at, line in enumerate(lines) if line.kind in due and at not in won]
    for at in won:
        lines[at] = lines[at]._replace(
            victory_point_difference=margins[0],
            point_difference=margins[1],
            points=max(lines[at].points, _average(points)),
        )


def _average_win(lines: Iterable[Line]) -> Totals | None:
    """The average margins, in victory points and in points, of the wins that were played."""
    wins = [line for line in lines if line.kind is OutcomeKind.PLAYED and line.score == WIN]
    if not wins:
        return None
    return (
        _average([line.victory_point_difference or 0 for line in wins]),
        _average([line.point_difference or 0 for line in wins]),
    )


def _average(values: Sequence[int]) -> int:
    """The mean, rounded up and never below 0."""
    return max(0, ceil(sum(values) / len(values))) if values else 0


def _margins(totals: Totals | None) -> tuple[int | None, int | None]:
    return (None, None) if totals is None else (totals[0] - totals[1], totals[1] - totals[0])

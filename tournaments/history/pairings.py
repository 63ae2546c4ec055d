"""A stored pairing as plain values, and who has won it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from engine.scoring import DEFAULT_TARGET
from games.models import Match
from tournaments.ranking.scoring import DRAW, WIN, Outcome, OutcomeKind, score_of_pairing

Score = tuple[int, int]
# Looked up once: it is asked of every leg, several times over.
_FINISHED = Match.Status.FINISHED.value
# The statuses of a match that has a result, or a report of one.
SCORED = (Match.Status.FINISHED, Match.Status.REPORTED)


class LegState(NamedTuple):
    """A leg and its match. `winner`, `forfeit` and the scores are by the match's own sides."""

    match: int
    number: int
    swapped: bool
    status: str
    winner: str
    forfeit: str
    forfeit_seat: str
    ns_victory_points: int
    ew_victory_points: int
    deal_count: int
    ns_points: int
    ew_points: int
    time_called: bool = False
    fixed_deals: int | None = None
    target: int = DEFAULT_TARGET

    @property
    def is_finished(self) -> bool:
        return self.status == _FINISHED

    @property
    def has_score(self) -> bool:
        return self.status in SCORED

    @property
    def is_no_show(self) -> bool:
        """Whether it was forfeited without play. A bot that faults has played, and lost."""
        return bool(self.forfeit) and not self.forfeit_seat

    @property
    def is_drawn(self) -> bool:
        return self.is_finished and not self.winner and not self.forfeit

    def by_pairing(self, ns: int, ew: int) -> Score:
        return (ew, ns) if self.swapped else (ns, ew)

    @property
    def wins(self) -> Score:
        return self.by_pairing(int(self.winner == "NS"), int(self.winner == "EW"))

    @property
    def forfeits(self) -> Score:
        return self.by_pairing(
            int(self.forfeit in ("NS", "both")), int(self.forfeit in ("EW", "both"))
        )

    @property
    def victory_points(self) -> Score:
        """What it counts for. A fault gives the widest win there is, whatever the score then."""
        if self.forfeit_seat:
            ns, ew = self.wins
            return ns * (self.target + 1), ew * (self.target + 1)
        return self.by_pairing(self.ns_victory_points, self.ew_victory_points)

    @property
    def points(self) -> Score:
        return (0, 0) if self.forfeit_seat else self.by_pairing(self.ns_points, self.ew_points)


@dataclass
class PairingState:
    """Two sides in a round. Each holds entry ids: one, two in a mêlée, or none while vacant."""

    id: int
    round: int
    stage: str
    table: int | None
    slot: str
    feeders: Any
    legs_due: int
    ns: tuple[int, ...] = ()
    ew: tuple[int, ...] = ()
    legs: list[LegState] = field(default_factory=list)
    # Its score if it ends level though each match has a winner. With None, it needs a decider.
    level_score: float | None = None
    # Whether it has been played, and is shown as awaited until its round is over.
    is_withheld: bool = False

    @property
    def entries(self) -> tuple[int, ...]:
        return self.ns + self.ew

    @property
    def has_both_sides(self) -> bool:
        return bool(self.ns and self.ew)

    @property
    def is_played_out(self) -> bool:
        return len(self.legs) >= self.legs_due and all(leg.is_finished for leg in self.legs)

    @property
    def has_begun(self) -> bool:
        """Whether it has a result or a report, which a change of sides would destroy."""
        return any(leg.has_score for leg in self.legs)

    @property
    def is_awaited(self) -> bool:
        # Actions ask this of every pairing under the lock, and the outcome is slow to work out.
        if self.legs_due == len(self.legs) == 1 and self.legs[0].winner:
            return False
        return self.has_both_sides and self.outcome.kind is OutcomeKind.PENDING

    @property
    def is_forfeited(self) -> bool:
        return self.outcome.kind in (OutcomeKind.FORFEIT, OutcomeKind.DOUBLE_FORFEIT)

    @property
    def wins(self) -> Score:
        return _total([leg.wins for leg in self.legs])

    @property
    def victory_points(self) -> Score:
        return _total([leg.victory_points for leg in self.legs])

    @property
    def points(self) -> Score | None:
        known = any(leg.deal_count for leg in self.legs)
        return _total([leg.points for leg in self.legs]) if known else None

    @property
    def figures(self) -> Score:
        """The score to show: points in matches of fixed length, and else victory points."""
        is_fixed = any(leg.fixed_deals for leg in self.legs)
        return (self.points or (0, 0)) if is_fixed else self.victory_points

    @cached_property
    def outcome(self) -> Outcome:
        """What happened at this table. It is pending until it is played out, and won or drawn."""
        pending = Outcome(self.round, OutcomeKind.PENDING, self.ns, self.ew)
        if not self.is_played_out:
            return pending
        # A fault loses one match of several, but any forfeit of the only match loses the pairing.
        lost = (leg for leg in self.legs if leg.is_no_show or (leg.forfeit and self.legs_due == 1))
        if no_show := next(lost, None):
            kind = OutcomeKind.FORFEIT if no_show.winner else OutcomeKind.DOUBLE_FORFEIT
            return Outcome(self.round, kind, self.ns, self.ew, no_show.wins[0])
        victory_points, points = self.victory_points, self.points
        faults = _total([leg.forfeits for leg in self.legs if leg.forfeit])
        score = score_of_pairing(self.wins, victory_points, points, faults)
        if score is None:
            score = DRAW if all(leg.is_drawn for leg in self.legs) else self.level_score
        if score is None:
            return pending
        return Outcome(
            self.round, OutcomeKind.PLAYED, self.ns, self.ew, score, victory_points, points, faults
        )

    @property
    def winners(self) -> tuple[int, ...]:
        is_decided = self.outcome.kind in (OutcomeKind.PLAYED, OutcomeKind.FORFEIT)
        if not is_decided or self.outcome.score == DRAW:
            return ()
        return self.ns if self.outcome.score == WIN else self.ew


def _total(scores: list[Score]) -> Score:
    if len(scores) == 1:
        return scores[0]
    return sum(ns for ns, _ in scores), sum(ew for _, ew in scores)

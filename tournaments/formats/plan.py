"""What a format answers with: the shape of a tournament, and the plan of a round."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from tournaments.models import Pairing

Side = tuple[int, ...]
# As an organiser gives them: two sides of entry ids, the second empty for a bye.
GivenPairings = Sequence[tuple[Side, Side]]


@dataclass(frozen=True)
class Shape:
    """What the size of the field settles when round 1 is paired."""

    total_rounds: int
    pools: int = 0
    pool_rounds: int = 0
    starts_in_bracket: bool = False


@dataclass(frozen=True)
class Tie:
    """Entries of one pool that are level on everything, in the order in which they go on."""

    pool: int
    entries: tuple[int, ...]
    # How many of them qualify.
    places: int
    # False while the seeding gives the order.
    is_chosen: bool


@dataclass(frozen=True)
class PlannedPairing:
    ns: Side
    ew: Side
    stage: str = Pairing.Stage.MAIN
    slot: str = ""
    feeders: Any = None
    # In a bracket, one side may be empty for good, or only until a result is in.
    is_bye: bool = False


@dataclass
class RoundPlan:
    number: int
    pairings: list[PlannedPairing] = field(default_factory=list)
    byes: list[int] = field(default_factory=list)
    rematches: list[tuple[int, int]] = field(default_factory=list)
    # The round's first and last days, if it has its own, and the rounds that are published with it.
    days: tuple[date, date] | None = None
    later: list["RoundPlan"] = field(default_factory=list)

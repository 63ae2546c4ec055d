"""What happened in a round, and the same seen from each entry's side."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class OutcomeKind(StrEnum):
    PLAYED = "played"
    FORFEIT = "forfeit"
    DOUBLE_FORFEIT = "double_forfeit"
    PENDING = "pending"  # paired, with no result yet
    BYE = "bye"
    HALF_BYE = "half_bye"
    ABSENT = "absent"  # skipped, not yet entered, or withdrawn
    SIT_OUT = "sit_out"  # in a mêlée


MATCHES = frozenset({OutcomeKind.PLAYED, OutcomeKind.FORFEIT, OutcomeKind.DOUBLE_FORFEIT})


@dataclass(frozen=True, slots=True)
class Outcome:
    """A pairing of sides `a` and `b` (one entry each, two in a mêlée), or a round off for `a`.

    `score` is side a's share of a match played or forfeited: 1, 0, or a half for a draw.
    """

    round: int
    kind: OutcomeKind
    a: tuple[int, ...]
    b: tuple[int, ...] = ()
    score: float = 0
    victory_points: tuple[int, int] | None = None
    points: tuple[int, int] | None = None


class Line(NamedTuple):
    """One round of one entry. The two differences are None where there is nothing to count."""

    round: int
    kind: OutcomeKind
    opponents: tuple[int, ...] = ()
    score: float = 0
    victory_point_difference: int | None = None
    point_difference: int | None = None
    points: int = 0

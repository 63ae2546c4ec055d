"""What the ladder knows of each bot, and when it has nothing left to find out."""

from collections.abc import Sequence
from dataclasses import dataclass

SETTLED_DEVIATION = 30
# A bot that beats everyone, or no one, never gets a narrow deviation.
SETTLED_MATCHES = 500


@dataclass(frozen=True)
class Rung:
    player: int
    author: int | None
    """None for the house."""
    rating: float
    deviation: float
    matches: int

    @property
    def is_settled(self) -> bool:
        return self.deviation <= SETTLED_DEVIATION or self.matches >= SETTLED_MATCHES


def is_at_rest(rungs: Sequence[Rung]) -> bool:
    """Whether all are settled. It also rests with only house bots, to spare a club's laptop."""
    return all(rung.is_settled for rung in rungs) or all(rung.author is None for rung in rungs)

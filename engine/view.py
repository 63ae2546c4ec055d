"""What a seat is told. These hold copies only, with no way back to the deal."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from engine.scoring import Trick


class View(NamedTuple):
    """All that one seat may know of a deal: the fields of the protocol's `play` message."""

    deal: int
    seat: str
    dealer: str
    hand: tuple[str, ...]
    legal: tuple[str, ...]
    leader: str
    trick: tuple[str, ...]
    tricks: tuple[Trick, ...]
    points: Mapping[str, int]
    victory_points: Mapping[str, int]

    def to_json(self) -> dict[str, Any]:
        """The protocol's `play` message."""
        return {
            "type": "play",
            "deal": self.deal,
            "seat": self.seat,
            "dealer": self.dealer,
            "hand": list(self.hand),
            "legal": list(self.legal),
            "leader": self.leader,
            "trick": list(self.trick),
            "tricks": [trick.to_json() for trick in self.tricks],
            "points": dict(self.points),
            "victory_points": dict(self.victory_points),
        }

    @classmethod
    def from_json(cls, message: Mapping[str, Any]) -> Self:
        """The view in a `play` message, for a bot that uses this library."""
        return cls(
            deal=message["deal"],
            seat=message["seat"],
            dealer=message["dealer"],
            hand=tuple(message["hand"]),
            legal=tuple(message["legal"]),
            leader=message["leader"],
            trick=tuple(message["trick"]),
            tricks=tuple(Trick.from_json(trick) for trick in message["tricks"]),
            points=dict(message["points"]),
            victory_points=dict(message["victory_points"]),
        )


class DealEnd(NamedTuple):
    """A finished deal. `victory_points` are the match's, this deal included."""

    deal: int
    tricks: tuple[Trick, ...]
    points: Mapping[str, int]
    victory_points: Mapping[str, int]

    def to_json(self) -> dict[str, Any]:
        """The protocol's `deal_end` message."""
        return {
            "type": "deal_end",
            "deal": self.deal,
            "tricks": [trick.to_json() for trick in self.tricks],
            "points": dict(self.points),
            "victory_points": dict(self.victory_points),
        }

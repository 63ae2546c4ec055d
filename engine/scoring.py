"""The numbers of the game: who wins a trick, how it is split, and what a deal is worth."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from engine.cards import DECK, RANK, SEAT_INDEX, SUITS, TRUMP, VALUE, seat_after, side_of

POINTS_PER_TRICK = 2
LAST_TRICK_BONUS = 1

DEAL_POINTS = 65
MIN_POINTS = 4
MAX_POINTS = 61

WIN_POINTS = 33
DOUBLE_POINTS = 41

DEFAULT_TARGET = 5

# STRENGTH[suit led][card]: the highest wins the trick.
STRENGTH = {
    led: {
        card: RANK[card] + (24 if card[1] == TRUMP else 12 if card[1] == led else 0)
        for card in DECK
    }
    for led in SUITS
}


def victory_points_for(points: int) -> int:
    """What a side earns for its share of a deal's 65 points."""
    if points >= DOUBLE_POINTS:
        return 2
    return 1 if points >= WIN_POINTS else 0


def winning_position(cards: Sequence[str]) -> int:
    """Where the best card lies in a trick, finished or not. The lead is position 0."""
    return cards.index(max(cards, key=STRENGTH[cards[0][1]].__getitem__))


class Trick(NamedTuple):
    """A finished trick. `cards` are in playing order from `leader`."""

    leader: str
    cards: tuple[str, ...]
    winner: str
    is_last: bool = False

    @property
    def seats(self) -> tuple[str, ...]:
        """Who played each of `cards`."""
        return tuple(seat_after(self.leader, position) for position in range(4))

    def card_of(self, seat: str) -> str:
        return self.cards[(SEAT_INDEX[seat] - SEAT_INDEX[self.leader]) % 4]

    @property
    def kept(self) -> str:
        """The one card that the winning side keeps: that of the winner's partner."""
        return self.card_of(seat_after(self.winner, 2))

    @property
    def given(self) -> tuple[str, ...]:
        """The three cards that go to the losing side, the winning card among them."""
        return tuple(card for card in self.cards if card != self.kept)

    @property
    def points(self) -> dict[str, int]:
        """What each side scored from this trick."""
        won = POINTS_PER_TRICK + LAST_TRICK_BONUS * self.is_last + VALUE[self.kept]
        lost = sum(VALUE[card] for card in self.given)
        return {"NS": won, "EW": lost} if side_of(self.winner) == "NS" else {"NS": lost, "EW": won}

    def to_json(self) -> dict[str, Any]:
        return {"leader": self.leader, "cards": list(self.cards), "winner": self.winner}

    @classmethod
    def from_json(cls, trick: Mapping[str, Any], is_last: bool = False) -> Self:
        return cls(trick["leader"], tuple(trick["cards"]), trick["winner"], is_last)

"""Many positions at once, for search and training."""

from typing import Literal, Self

import numpy as np

from engine import observation
from engine.cards import CARD_INDEX, DECK, SEATS
from engine.deal import Deal
from engine.errors import CardNotHeld, GameOver, MustFollowSuit, NotACard
from engine.fast.batch_kernels import (
    advance_all,
    deal_into,
    finish_at_random,
    finish_greedily,
    legal_sets,
    observe_all,
)
from engine.fast.bits import Integers
from engine.fast.chance import generator
from engine.fast.knowledge import history_of, knowledge_of
from engine.fast.layouts import count_layouts, draw_layouts
from engine.fast.position import COLUMNS, PLAYED, POINTS, TABLE, TURN
from engine.view import View


class Batch:
    """Positions with every hand known, all the same number of cards into their deals.

    Make one with `deal`, `sample` or `of`. Seats are 0 to 3 for N, E, S and W, a card is its index
    in `DECK`, and a set of cards has one bit for each. The arrays handed out are copies.
    """

    def __init__(self, positions: Integers, dealt: Integers | None = None) -> None:
        self._positions = positions
        # The hands before the first card, which tell who played what. They never change.
        self._dealt = self.hands if dealt is None else dealt

    @classmethod
    def deal(cls, size: int, seed: int | str = 0) -> Self:
        """New deals, each with a dealer drawn at random."""
        positions = _blank(size)
        deal_into(positions, np.arange(len(DECK), dtype=np.int64), generator(f"deal {seed}"))
        return cls(positions)

    @classmethod
    def sample(cls, view: View, size: int, seed: int | str = 0) -> Self:
        """Layouts of the hidden cards, drawn evenly from all those that fit the view."""
        known, positions = knowledge_of(view), _blank(size)
        draw_layouts(known, count_layouts(known), generator(f"sample {seed}"), positions)
        return cls(positions, positions[:, :4] | known.history[0, :4])

    @classmethod
    def of(cls, deal: Deal, size: int = 1) -> Self:
        """Copies of a deal as it stands."""
        positions = _blank(size)
        history = history_of(deal.hands, deal.dealer, deal.plays)
        positions[:] = history[-1]
        return cls(positions, np.tile(history[0, :4], (size, 1)))

    def __len__(self) -> int:
        return len(self._positions)

    def copy(self) -> Self:
        return type(self)(self._positions.copy(), self._dealt)

    @property
    def hands(self) -> Integers:
        """Shape (size, 4): the set that each seat still holds."""
        return self._positions[:, :4].copy()

    @property
    def turn(self) -> Integers:
        return self._positions[:, TURN].copy()

    @property
    def trick(self) -> Integers:
        """Shape (size, 0 to 3): the cards on the table, in playing order."""
        return self._positions[:, TABLE : TABLE + self._positions[0, PLAYED] % 4].copy()

    @property
    def points(self) -> Integers:
        """Shape (size, 2): the points so far of NS, then EW."""
        return self._positions[:, POINTS : POINTS + 2].copy()

    @property
    def is_over(self) -> bool:
        return bool(self._positions[0, PLAYED] == len(DECK))

    def legal(self) -> Integers:
        """The set that may be played in each position."""
        sets = np.empty(len(self), dtype=np.int64)
        legal_sets(self._positions, sets)
        return sets

    def play(self, cards: str | Integers) -> None:
        """Play one named card everywhere, or one index for each position; all or nothing."""
        if self.is_over:
            raise GameOver("all 48 cards have been played")
        if isinstance(cards, str):
            if cards not in CARD_INDEX:
                raise NotACard(SEATS[self.turn[0]], cards)
            cards = np.full(len(self), CARD_INDEX[cards])
        cards = np.asarray(cards)
        if cards.shape != (len(self),) or cards.dtype.kind not in "iu":
            raise ValueError(f"expected a card's name, or an array of {len(self)} card indices")
        cards = cards.astype(np.int64)
        allowed = (cards >= 0) & (cards < len(DECK)) & (self.legal() >> cards & 1 == 1)
        if not allowed.all():
            row = int(allowed.argmin())
            raise self._refusal(row, int(cards[row]))
        advance_all(self._positions, cards)

    def observe(self) -> observation.Observation:
        """What the seat to play knows in each position, and its legal cards, a row for each."""
        seen = np.zeros((len(self), observation.SIZE), dtype=np.int8)
        masks = np.zeros((len(self), len(DECK)), dtype=np.int8)
        observe_all(self._positions, self._dealt, seen, masks)
        return {"observation": seen, "action_mask": masks}

    def step(self, cards: str | Integers) -> Integers:
        """`play`, and return the rewards by seat, shape (size, 4).

        A reward is the points that the seat's side has just gained, less the other side's.
        """
        before = self._lead()
        self.play(cards)
        return np.outer(self._lead() - before, (1, -1, 1, -1))

    def _lead(self) -> Integers:
        """By how many points NS lead."""
        return self._positions[:, POINTS] - self._positions[:, POINTS + 1]

    def roll_out(
        self, policy: Literal["random", "greedy"] = "random", seed: int | str = 0
    ) -> Integers:
        """The final points of NS and EW if each deal is played out so. The batch is unchanged."""
        ended = self.copy()
        if policy == "random":
            finish_at_random(ended._positions, generator(f"roll out {seed}"))
        elif policy == "greedy":
            finish_greedily(ended._positions)
        else:
            raise ValueError(f"the policy must be 'random' or 'greedy', not {policy!r}")
        return ended.points

    def _refusal(self, row: int, card: int) -> Exception:
        seat = self.turn[row]
        if not 0 <= card < len(DECK):
            return NotACard(SEATS[seat], card)
        kind = MustFollowSuit if self.hands[row, seat] >> card & 1 else CardNotHeld
        return kind(SEATS[seat], DECK[card])


def _blank(size: int) -> Integers:
    if size < 1:
        raise ValueError(f"a batch needs at least one position, not {size}")
    return np.zeros((size, COLUMNS), dtype=np.int64)

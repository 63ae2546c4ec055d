"""One deal: twelve tricks, with every card checked against the rules."""

from collections.abc import Iterable, Mapping
from typing import Self

from engine.cards import CARD_INDEX, DECK, HAND_SIZE, SEAT_INDEX, SEATS, SUITS, VALUE
from engine.dealing import dealer_of, hands_by_suit
from engine.errors import BadDeal, CardNotHeld, GameOver, MustFollowSuit, NotACard
from engine.scoring import LAST_TRICK_BONUS, POINTS_PER_TRICK, STRENGTH, Trick, victory_points_for
from engine.view import View

_SUIT = {card: SUITS.index(card[1]) for card in DECK}
_STRENGTH = {card: STRENGTH[card[1]] for card in DECK}
_NEXT = (1, 2, 3, 0)


class Deal:
    """The full state of a deal, hidden cards included. Give a player `view(seat)` only."""

    def __init__(self, hands: Mapping[str, Iterable[str]], dealer: str) -> None:
        if dealer not in SEATS:
            raise BadDeal(f"the dealer must be N, E, S or W, not {dealer!r}")
        held: list[list[list[str]]] = [[[], [], [], []] for _ in SEATS]
        for suits, hand in zip(held, _checked(hands).values(), strict=True):
            for card in hand:
                suits[_SUIT[card]].append(card)
        self._begin(held, dealer)

    @classmethod
    def from_seed(cls, seed: str, number: int = 1) -> Self:
        """Deal `number`, counted from 1, of the match that has this seed."""
        deal = cls.__new__(cls)
        deal._begin(hands_by_suit(seed, number), dealer_of(seed, number))
        return deal

    def _begin(self, held: list[list[list[str]]], dealer: str) -> None:
        self.dealer = dealer
        self.is_over = False
        # Hands are kept by suit, so that finding the legal cards is one look-up.
        self._held = held
        self._seat = self._leader = _NEXT[SEAT_INDEX[dealer]]
        # The cards of the suit led in the hand to play, or None for the leader.
        self._following: list[str] | None = None
        self._led = 0
        self._plays: list[str] = []
        self._leaders = [self._seat]
        self._ns_points = self._ew_points = 0
        self._tricks: tuple[Trick, ...] = ()

    @property
    def hands(self) -> dict[str, tuple[str, ...]]:
        """The hands as they were dealt, each in the order of the deck."""
        hands = [list(self.hand(seat)) for seat in SEATS]
        for index, card in enumerate(self._plays):
            hands[(self._leaders[index // 4] + index) % 4].append(card)
        return {
            seat: tuple(sorted(hand, key=CARD_INDEX.__getitem__))
            for seat, hand in zip(SEATS, hands, strict=True)
        }

    @property
    def turn(self) -> str:
        """The seat to play; once the deal is over, the winner of the last trick."""
        return SEATS[self._seat]

    @property
    def leader(self) -> str:
        return SEATS[self._leader]

    @property
    def trick(self) -> tuple[str, ...]:
        """The cards on the table, in playing order."""
        return tuple(self._plays[len(self._plays) // 4 * 4 :])

    @property
    def tricks(self) -> tuple[Trick, ...]:
        # Made when they are first asked for: a simulation never asks.
        for number in range(len(self._tricks), len(self._plays) // 4):
            leader, winner = SEATS[self._leaders[number]], SEATS[self._leaders[number + 1]]
            cards = tuple(self._plays[4 * number : 4 * number + 4])
            self._tricks += (Trick(leader, cards, winner, number + 1 == HAND_SIZE),)
        return self._tricks

    @property
    def plays(self) -> tuple[str, ...]:
        """Every card played so far, in order."""
        return tuple(self._plays)

    @property
    def points(self) -> dict[str, int]:
        """Each side's points from the finished tricks."""
        return {"NS": self._ns_points, "EW": self._ew_points}

    @property
    def victory_points(self) -> dict[str, int]:
        """What this deal gives each side: nothing until it is over."""
        return {
            side: victory_points_for(points) if self.is_over else 0
            for side, points in self.points.items()
        }

    @property
    def winner(self) -> str | None:
        if not self.is_over:
            return None
        return "NS" if self._ns_points > self._ew_points else "EW"

    def hand(self, seat: str) -> tuple[str, ...]:
        """The cards that a seat still holds."""
        clubs, diamonds, hearts, spades = self._held[SEAT_INDEX[seat]]
        return (*clubs, *diamonds, *hearts, *spades)

    def legal(self) -> tuple[str, ...]:
        """The cards that the seat to play may play, in the order of the deck."""
        if self._following:
            return tuple(self._following)
        clubs, diamonds, hearts, spades = self._held[self._seat]
        return (*clubs, *diamonds, *hearts, *spades)

    def play(self, card: str) -> None:
        """Play a card for the seat whose turn it is, or raise and change nothing."""
        try:
            (self._following or self._held[self._seat][_SUIT[card]]).remove(card)
        except (KeyError, TypeError, ValueError):
            raise self._refusal(card) from None
        self._plays.append(card)
        if self._following is None:
            self._led = _SUIT[card]
        seat = self._seat = _NEXT[self._seat]
        if seat == self._leader:
            self._finish_trick()
        else:
            self._following = self._held[seat][self._led]

    def view(
        self, seat: str, *, number: int = 1, victory_points: Mapping[str, int] | None = None
    ) -> View:
        """What `seat` may know. A match passes the deal's number and its own score."""
        return View(
            number,
            seat,
            self.dealer,
            self.hand(seat),
            self.legal() if seat == self.turn else (),
            self.leader,
            self.trick,
            self.tricks,
            self.points,
            dict(victory_points or {"NS": 0, "EW": 0}),
        )

    def _finish_trick(self) -> None:
        # Written out in full: `max` and `Trick.points` would halve the speed of the engine.
        first, second, third, fourth = self._plays[-4:]
        strength, leader = _STRENGTH[first], self._leader
        best, winner, kept = strength[first], leader, third
        if strength[second] > best:
            best, winner, kept = strength[second], leader + 1, fourth
        if strength[third] > best:
            best, winner, kept = strength[third], leader + 2, first
        if strength[fourth] > best:
            winner, kept = leader + 3, second
        self._seat = self._leader = winner = winner % 4
        self._leaders.append(winner)
        self._following = None
        value = VALUE[kept]
        won = POINTS_PER_TRICK + value
        lost = VALUE[first] + VALUE[second] + VALUE[third] + VALUE[fourth] - value
        if len(self._leaders) > HAND_SIZE:
            self.is_over = True
            won += LAST_TRICK_BONUS
        if winner % 2:
            won, lost = lost, won
        self._ns_points += won
        self._ew_points += lost

    def _refusal(self, card: object) -> Exception:
        if self.is_over:
            return GameOver("all 48 cards have been played")
        if card not in DECK:
            return NotACard(self.turn, card)
        if card not in self.hand(self.turn):
            return CardNotHeld(self.turn, card)
        return MustFollowSuit(self.turn, card)


def _checked(hands: Mapping[str, Iterable[str]]) -> dict[str, tuple[str, ...]]:
    if hands.keys() != SEAT_INDEX.keys():
        raise BadDeal("there must be one hand for each of N, E, S and W")
    checked = {}
    for seat in SEATS:
        try:
            checked[seat] = hand = tuple(sorted(hands[seat], key=CARD_INDEX.__getitem__))
        except (KeyError, TypeError):
            raise BadDeal(f"{seat}'s hand holds something that is not a card") from None
        if len(hand) != HAND_SIZE:
            raise BadDeal(f"{seat} has {len(hand)} cards instead of {HAND_SIZE}")
    cards = checked["N"] + checked["E"] + checked["S"] + checked["W"]
    if len(set(cards)) != len(DECK):
        raise BadDeal(f"{max(cards, key=cards.count)} is dealt more than once")
    return checked

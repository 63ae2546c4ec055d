"""`steady`: counts the cards and thinks about one trick at a time, with no search.

Each legal card is judged by three rules of thumb:

1. How would the trick be split if it stood? Only the winner's partner's card stays with the
   winners, so an honour is safe under anyone else's winner, and is given away by winning.
2. Will it stand? A later seat overtakes gladly with a low card, which costs it nothing. The
   cards gone tell how many such cards are left.
3. What is the card worth if kept? A low trump wins a later trick for nothing, and so may a ten,
   while the ace of trumps is sure to win one, and so to be lost.
"""

from engine.cards import DECK, RANK, TRUMP, VALUE
from engine.referee import Strategy
from engine.scoring import POINTS_PER_TRICK, STRENGTH, winning_position
from engine.view import View

# The chance that a later seat overtakes with one given low card of the suit led.
OVERTAKING = 0.4
# What a card in hand is worth, in points of difference between the sides.
LOW_CARD_PER_RANK = 0.1
LOW_TRUMP = 1.5
HONOUR = {"J": 0.0, "Q": 1.0, "K": 1.0, "A": 0.5}
TRUMP_HONOUR = {"J": 0.5, "Q": 0.0, "K": 0.0, "A": -3.0}


class Steady(Strategy):
    def choose(self, view: View) -> str:
        if len(view.legal) == 1:
            return view.legal[0]
        seen = {*view.hand, *view.trick, *(card for trick in view.tricks for card in trick.cards)}
        unseen = [card for card in DECK if card not in seen]
        return max(view.legal, key=lambda c: _expected((*view.trick, c), unseen) - _if_kept(c))


def _expected(cards: tuple[str, ...], unseen: list[str]) -> float:
    """What the side that played the last of `cards` can expect to gain on the other."""
    me, top = len(cards) - 1, winning_position(cards)
    led = cards[0][1]
    stands = 1.0
    for card in unseen:
        if card[1] == led and not VALUE[card] and STRENGTH[led][card] > STRENGTH[led][cards[top]]:
            stands *= 1 - OVERTAKING
    gain = _gain(cards, top, me)
    for later in range(me + 1, 4):
        gain = stands * gain + (1 - stands) * _gain(cards, later, me)
    return gain


def _gain(cards: tuple[str, ...], winner: int, me: int) -> float:
    """My side's points less the other's, if the card at position `winner` takes the trick."""
    partner = winner ^ 2
    given = sum(VALUE[card] for position, card in enumerate(cards) if position != partner)
    kept = VALUE[cards[partner]] if partner < len(cards) else 0
    gain = POINTS_PER_TRICK + kept - given
    return gain if winner % 2 == me % 2 else -gain


def _if_kept(card: str) -> float:
    """What a card is worth in later tricks if it stays in the hand."""
    rank, suit = card[0], card[1]
    if VALUE[card]:
        return TRUMP_HONOUR[rank] if suit == TRUMP else HONOUR[rank]
    return LOW_CARD_PER_RANK * RANK[card] + (LOW_TRUMP if suit == TRUMP else 0)

"""What `expert` thinks of each card of a record, seeing only what its player saw."""

from typing import TypedDict

from engine.cards import SEATS, SIDES
from engine.deal import Deal
from engine.dealing import bot_seed
from engine.house.expert import Expert, is_reduced
from engine.record import MatchRecord
from engine.scoring import victory_points_for
from engine.view import View

# A deal's costliest moves are marked: this many at most, and none that lost less than this.
MARKED_PER_DEAL = 3
COSTLY_POINTS = 0.5


class Move(TypedDict):
    deal: int
    trick: int
    index: int  # in the deal's plays, from 0
    seat: str
    card: str
    best: str
    lost: float
    costly: bool


class Review(TypedDict):
    moves: list[Move]
    lost: dict[str, float]  # by seat
    reduced: bool  # made without numba, and so only a rough guide


def review_match(record: MatchRecord) -> Review:
    """Review every card of a match, as plain JSON values. It takes a few seconds."""
    numbers = range(1, len(record.deals) + 1)
    moves = [move for number in numbers for move in review_deal(record, number)]
    lost = {s: round(sum((m["lost"] for m in moves if m["seat"] == s), 0.0), 2) for s in SEATS}
    return {"moves": moves, "lost": lost, "reduced": is_reduced()}


def review_deal(record: MatchRecord, number: int) -> list[Move]:
    """Review one deal, counted from 1.

    If the record has its seed, `best` is the very card that `expert` would have played there.
    """
    *earlier, logged = record.deals[:number]
    scored = [deal.points for deal in earlier if deal.points]
    victory_points = {s: sum(victory_points_for(points[s]) for points in scored) for s in SIDES}
    experts = {seat: Expert() for seat in SEATS}
    for seat, expert in experts.items():
        expert.start(seat, record.target, bot_seed(record.seed or "", seat))
    deal = Deal(logged.hands, logged.dealer)
    moves: list[Move] = []
    for index, card in enumerate(logged.plays):
        view = deal.view(deal.turn, number=number, victory_points=victory_points)
        deal.play(card)
        best = experts[view.seat].choose(view)
        moves.append(
            Move(
                deal=number,
                trick=index // 4 + 1,
                index=index,
                seat=view.seat,
                card=card,
                best=best,
                lost=_lost(view, card, best),
                costly=False,
            )
        )
    for move in sorted(moves, key=lambda move: -move["lost"])[:MARKED_PER_DEAL]:
        move["costly"] = move["lost"] >= COSTLY_POINTS
    return moves


def _lost(view: View, card: str, best: str) -> float:
    """How many points playing `card` instead of `best` is expected to cost. Never below zero."""
    # Imported here so that the site can import this module without loading numba.
    from engine.expert.search import points_lost

    # `best` may give up points to make sure of the deal, so the difference can be negative.
    return 0.0 if card == best else max(0.0, round(points_lost(view, card, best), 2))

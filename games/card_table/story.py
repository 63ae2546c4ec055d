"""Deals as JSON, with the rules already applied, so that no script has to know them."""

from collections.abc import Sequence
from typing import Any

from engine import SEATS, SIDES, Deal
from engine.cards import seat_after
from games.card_table.words import in_hand_order


def story(deals: Sequence[Deal], seen: Sequence[str] = SEATS) -> list[dict[str, Any]]:
    """Each deal with its plays and tricks. Only the hands of the seats in `seen` are told."""
    told = []
    score = dict.fromkeys(SIDES, 0)
    for number, deal in enumerate(deals, 1):
        before, score = score, {side: score[side] + deal.victory_points[side] for side in SIDES}
        told.append(
            {
                "number": number,
                "dealer": deal.dealer,
                "leader": seat_after(deal.dealer),
                "hands": {seat: in_hand_order(deal.hands[seat]) for seat in seen},
                "plays": _plays(deal),
                "tricks": _tricks(deal),
                "winner": deal.winner,
                "points": deal.points,
                "victory_points_before": before,
                "victory_points": score,
            }
        )
    return told


def _plays(deal: Deal) -> list[dict[str, str]]:
    holder = {card: seat for seat, hand in deal.hands.items() for card in hand}
    return [{"seat": holder[card], "card": card} for card in deal.plays]


def _tricks(deal: Deal) -> list[dict[str, Any]]:
    tricks = []
    total = dict.fromkeys(SIDES, 0)
    for trick in deal.tricks:
        total = {side: total[side] + trick.points[side] for side in SIDES}
        split = {"kept": trick.kept, "given": list(trick.given)}
        tricks.append({**trick.to_json(), **split, "points": trick.points, "total": total})
    return tricks

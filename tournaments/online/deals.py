"""One deal of a round, and what every table made of it."""

from typing import NamedTuple

from engine import derive_seed
from engine.dealing import deal_hands, dealer_of
from engine.scoring import DEAL_POINTS
from games.cards import in_hand_order
from tournaments.history.field import compared_tables
from tournaments.history.loading import History
from tournaments.history.pairings import PairingState
from tournaments.ranking.field import deal_percentages


class Made(NamedTuple):
    """What one table made of a deal. Each pair of figures gives North-South first."""

    pairing: PairingState
    points: tuple[int, int]
    percentages: tuple[float, float]


class SharedDeal(NamedTuple):
    number: int
    dealer: str
    hands: dict[str, list[str]]
    # Best for North-South first.
    tables: list[Made]


def deal_numbers(history: History, round: int) -> range:
    """The deals of a round that can be shown: none until it is over."""
    if not history.tournament.is_online:
        return range(0)
    tables = history.once(compared_tables).get(round, [])
    return range(1, max((len(table.points) for table in tables), default=0) + 1)


def shared_deal(history: History, round: int, number: int) -> SharedDeal | None:
    """None if there is no such deal, or if it is still hidden."""
    if number not in deal_numbers(history, round):
        return None
    tables = [each for each in history.once(compared_tables)[round] if len(each.points) >= number]
    points = [each.points[number - 1] for each in tables]
    made = [
        Made(table.pairing, (ns, DEAL_POINTS - ns), (share, 100 - share))
        for table, ns, share in zip(tables, points, deal_percentages(points), strict=True)
    ]
    made.sort(key=lambda each: -each.points[0])
    seed = derive_seed(history.tournament.seed, round, history.rounds[round - 1].card_set or 0)
    hands = {seat: in_hand_order(hand) for seat, hand in deal_hands(seed, number).items()}
    return SharedDeal(number, dealer_of(seed, number), hands, made)

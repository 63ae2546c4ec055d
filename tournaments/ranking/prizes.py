"""Who wins which prize."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_DOWN, Decimal
from itertools import groupby

CENT = Decimal("0.01")


@dataclass(frozen=True, slots=True)
class Prize:
    """Money, a thing, or both."""

    amount: Decimal | None = None
    item: str = ""


@dataclass(frozen=True, slots=True)
class Award:
    """What the entries that share a rank get: `amount` each, and the `items` among them."""

    rank: int
    entries: tuple[int, ...]
    amount: Decimal | None
    items: tuple[str, ...]


def award(prizes: Sequence[Prize], ranks: Mapping[int, int]) -> list[Award]:
    """Give out `prizes`, which go from first place down, by each entry's rank.

    Level entries pool the prizes of the places that they fill. Each share is rounded down to the
    cent, so that no more is paid out than was offered.
    """
    awards, placed = [], 0
    for rank, group in groupby(sorted(ranks, key=ranks.__getitem__), key=ranks.__getitem__):
        entries = tuple(group)
        pooled = prizes[placed : placed + len(entries)]
        placed += len(entries)
        money = sum((prize.amount or Decimal() for prize in pooled), Decimal())
        share = (money / len(entries)).quantize(CENT, ROUND_DOWN)
        items = tuple(prize.item for prize in pooled if prize.item)
        if share or items:
            awards.append(Award(rank, entries, share or None, items))
    return awards

"""Reads stored bot matches as the joint fit takes them."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

from games.models import BotVersion, Kind, Match
from ratings.algorithms.samples import Played
from ratings.recompute.lineage import ANCHOR
from ratings.recompute.matches import RATED

_SEATS = ("ns__a", "ns__b", "ew__a", "ew__b")
COLUMNS = (*_SEATS, "winner", "ns_points", "deal_count", "seed", "target", "forfeit")


def rated_bot_matches() -> QuerySet[Match]:
    """Every match of the bots' pool, oldest first."""
    matches = Match.objects.filter(RATED, kind=Kind.BOTS, played_at__isnull=False)
    return matches.order_by("played_at", "id")


def as_played(rows: Iterable[tuple[Any, ...]]) -> list[Played]:
    """The matches in these rows of `COLUMNS`, each seen from North and South."""
    return [
        Played((a, b), (c, d), winner == "NS", points, deals, seed, target, forfeit != "")
        for a, b, c, d, winner, points, deals, seed, target, forfeit in rows
    ]


def anchor_player() -> int | None:
    """The house bot whose rating is 1500 by definition."""
    versions = BotVersion.objects.filter(bot__owner=None, bot__name=ANCHOR).order_by("number")
    return versions.values_list("player", flat=True).first()

"""Reads stored bot matches as the joint fit takes them."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

from clubs.models import Player, Team
from games.models import BotVersion, Kind, Match
from ratings.algorithms import Side
from ratings.algorithms.samples import Played
from ratings.recompute.lineage import ANCHOR
from ratings.recompute.matches import RATED

_SEATS = ("ns__a", "ns__b", "ew__a", "ew__b")
_RESULT = ("winner", "ns_points", "deal_count", "seed", "target", "forfeit")
COLUMNS = (*_SEATS, *_RESULT)


def rated_bot_matches() -> QuerySet[Match]:
    """Every match of the bots' pool, oldest first."""
    matches = Match.objects.filter(RATED, kind=Kind.BOTS, played_at__isnull=False)
    return matches.order_by("played_at", "id")


def all_played() -> tuple[list[int], list[Played], dict[int, Side]]:
    """The ids of the pool's matches, oldest first, the matches, and each team's side by its id.

    This is the quick way to read them all: it joins no table, and reads no time.
    """
    rows = list(rated_bot_matches().values_list("id", "ns", "ew", *_RESULT))
    teams = Team.objects.filter(a__kind=Player.Kind.BOT).values_list("id", "a", "b")
    sides = {team: (a, b) for team, a, b in teams}
    matches = [
        Played(sides[ns], sides[ew], winner == "NS", points, deals, seed, target, forfeit != "")
        for _, ns, ew, winner, points, deals, seed, target, forfeit in rows
    ]
    return [row[0] for row in rows], matches, sides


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

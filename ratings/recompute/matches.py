"""Which stored matches are rated, in what order, and what the model is told about them."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from django.db.models import F, OuterRef, Q, QuerySet, Subquery, Value

from games.models import Kind, Match
from ratings.algorithms import Result, points_margin, score_margin
from ratings.models import Pool, Step

DAY = 24 * 3600

# A forfeit counts only where a bot's own seat was at fault.
RATED = (
    Q(rated=True, winner__in=["NS", "EW"]) & (Q(forfeit="") | ~Q(forfeit_seat="")) & ~Q(ns=F("ew"))
)


class RatedMatch(NamedTuple):
    id: int
    played_at: datetime
    ns_won: bool
    winning_team: int
    losing_team: int
    result: Result


def day_of(moment: datetime) -> float:
    return moment.timestamp() / DAY


def next_matches(pool: Pool, after: Step | None, limit: int) -> Iterator[RatedMatch]:
    matches = Match.objects.filter(RATED, played_at__isnull=False)
    if after:
        matches = matches.filter(played_at__gte=after.last_played_at).exclude(
            played_at=after.last_played_at, id__lte=after.last_match
        )
    rows = _of_pool(matches, pool).order_by("played_at", "id")[:limit]
    for row in rows.values_list(*_COLUMNS):
        number, played_at, winner, forfeit, target, other_leg, deals, *both_sides = row
        ns, ew = both_sides[:5], both_sides[5:]
        ours, theirs = (ns, ew) if winner == "NS" else (ew, ns)
        team, a, b, won, points = ours
        other_team, c, d, lost, _ = theirs
        margin = points_margin(points, deals) if deals else score_margin(won, lost)
        result = Result(
            day_of(played_at),
            (a, b),
            (c, d),
            margin=None if forfeit else margin,
            on_points=deals > 0,
            target=target,
            duplicate=min(number, other_leg) if other_leg else None,
        )
        yield RatedMatch(number, played_at, winner == "NS", team, other_team, result)


_COLUMNS = (
    "id",
    "played_at",
    "winner",
    "forfeit",
    "target",
    "other_leg",
    "deal_count",
    "ns",
    "ns__a",
    "ns__b",
    "ns_victory_points",
    "ns_points",
    "ew",
    "ew__a",
    "ew__b",
    "ew_victory_points",
    "ew_points",
)


def _of_pool(matches: QuerySet[Match], pool: Pool) -> QuerySet[Match]:
    if pool.club_id:
        # A club's bot tournaments are rated in the site's pool. Naming the kind that is left out
        # keeps the database from choosing the index by kind, which spans every club.
        people = matches.filter(club=pool.club_id).exclude(kind=Kind.BOTS)
        return people.annotate(other_leg=Value(0))
    # `+ 0` keeps the database from looking for the other leg among all of a team's matches.
    legs = Match.objects.alias(first=F("ns") + 0, second=F("ew") + 0).filter(
        RATED, ~Q(seed=""), seed=OuterRef("seed"), first=OuterRef("ew"), second=OuterRef("ns")
    )
    return matches.filter(kind=Kind.BOTS).annotate(other_leg=Subquery(legs.values("id")[:1]))

"""Which stored matches are rated, in what order, and what the model is told about them."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import F, Q

from games.models import Kind, Match
from ratings.algorithms import Result, points_margin, score_margin
from ratings.algorithms.results import like_target
from ratings.models import Pool, Step

DAY = 24 * 3600
MONTH = timedelta(days=30)

# A forfeit counts only where a bot's own seat was at fault.
RATED = (
    Q(rated=True)
    & (Q(winner__in=["NS", "EW"]) | Q(can_draw=True, status=Match.Status.FINISHED))
    & (Q(forfeit="") | ~Q(forfeit_seat=""))
    & ~Q(ns=F("ew"))
)


class RatedMatch(NamedTuple):
    """A stored match as the model takes it. In a draw, EW stands as the winning side."""

    id: int
    played_at: datetime
    ns_won: bool
    winning_team: int
    losing_team: int
    result: Result
    drawn: bool = False


def day_of(moment: datetime) -> float:
    return moment.timestamp() / DAY


def next_matches(pool: Pool, after: Step | None, limit: int) -> Iterator[RatedMatch]:
    """A club's rated matches that follow a step, in order."""
    # A club's bot tournaments are rated in the site's pool. Naming the kind that is left out
    # keeps the database from choosing the index by kind, which spans every club.
    matches = Match.objects.filter(RATED, played_at__isnull=False, club=pool.club_id)
    matches = matches.exclude(kind=Kind.BOTS)
    if after:
        matches = matches.filter(played_at__gte=after.last_played_at).exclude(
            played_at=after.last_played_at, id__lte=after.last_match
        )
    for row in matches.order_by("played_at", "id")[:limit].values_list(
        *_OF_MATCH, *_OF_NS, *_OF_EW
    ):
        number, played_at, winner, forfeit, target, fixed_deals, deals, *both_sides = row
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
            target=like_target(target, fixed_deals),
        )
        yield RatedMatch(number, played_at, winner == "NS", team, other_team, result, not winner)


_OF_MATCH = ("id", "played_at", "winner", "forfeit", "target", "fixed_deals", "deal_count")
_OF_NS = ("ns", "ns__a", "ns__b", "ns_victory_points", "ns_points")
_OF_EW = ("ew", "ew__a", "ew__b", "ew_victory_points", "ew_points")

"""Head to head: every match that two players, or two pairs, have played against each other."""

from dataclasses import dataclass
from functools import cache, partial

from django.db.models import Case, Count, F, Q, QuerySet, Value, When
from django.shortcuts import get_object_or_404

from clubs.access import Viewer
from clubs.models import Player, Team
from clubs.privacy import names_for
from games.bots.access import visible_matches
from games.models import Match
from games.online.withheld import WITHHELD
from games.scoring.wording import Result
from tournaments.models import Tournament
from tournaments.placings import teams_of


def find_subject(pk: int, teams: bool) -> Player | Team:
    if teams:
        team = get_object_or_404(Team.objects.select_related("a__club", "b"), pk=pk)
        return after_merges(team)
    player = get_object_or_404(Player.objects.select_related("club"), pk=pk)
    return find_subject(player.merged_into_id, teams) if player.merged_into_id else player


def after_merges(team: Team) -> Team:
    """The team that took over this one's matches when a player was merged, or else itself."""
    if not any(player.merged_into_id for player in team.players):
        return team
    a, b = sorted(find_subject(player.pk, teams=False).pk for player in team.players)
    return Team.objects.select_related("a__club", "b").filter(a=a, b=b).first() or team


@dataclass(frozen=True)
class Meeting:
    """One match, from the first one's side."""

    match: Match
    tournament: Tournament | None
    ours: str
    theirs: str
    score: str
    note: str
    won: bool
    lost: bool


class HeadToHead:
    """Their matches, newest first, rated or not, without those that a side did not come to."""

    def __init__(self, viewer: Viewer, one: Player | Team, other: Player | Team) -> None:
        ours, theirs = teams_of(one), teams_of(other)
        as_ns, as_ew = Q(ns__in=ours, ew__in=theirs), Q(ew__in=ours, ns__in=theirs)
        # It follows from the two sides, but SQLite takes its index only when it is said by itself.
        theirs_or_ours = visible_matches(viewer).filter(ns__in=ours | theirs)
        finished = theirs_or_ours.filter(as_ns | as_ew, status=Match.Status.FINISHED)
        played = finished.filter(Q(forfeit="") | ~Q(forfeit_seat="")).exclude(WITHHELD)
        sided = played.annotate(side=Case(When(as_ns, then=Value("NS")), default=Value("EW")))
        counts = sided.aggregate(
            all=Count("pk"),
            wins=Count("pk", filter=Q(winner=F("side"))),
            draws=Count("pk", filter=Q(winner="")),
        )
        self.wins, self.draws = counts["wins"], counts["draws"]
        self.losses = counts["all"] - self.wins - self.draws
        self._names_in = cache(partial(names_for, viewer))
        self.matches: QuerySet[Match] = sided.order_by("-played_at", "-pk").select_related(
            "club", "ns__a", "ns__b", "ew__a", "ew__b", "leg__pairing__round__tournament"
        )

    def meeting(self, match: Match) -> Meeting:
        """One of `matches`, as the viewer may see it."""
        side, result = match.side, Result.of_match(match)  # type: ignore[attr-defined]
        names = self._names_in(match.club)
        ours, theirs = (match.ns, match.ew) if side == "NS" else (match.ew, match.ns)
        return Meeting(
            match,
            match.leg.pairing.round.tournament if hasattr(match, "leg") else None,
            names.team(ours),
            names.team(theirs),
            result.score(side),
            result.note,
            won=match.winner == side,
            lost=match.winner not in (side, ""),
        )

"""The rule that, in a league, a player plays for one team only."""

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from clubs.models import Player, Team
from common.errors import Conflict
from games.models import Match
from tournaments.models import Entry, Place


def require_no_other_team(entry: Entry, player: Player) -> None:
    """Refuse a player who has played for another team of the league, or is named to."""
    if entry.tournament.rules.has_fixtures and _places_for_others(entry, player).exists():
        raise _refusal(player)


def require_no_match_for_another_team(entry: Entry) -> None:
    """Refuse to bring back a team while one of its players is another team's reserve."""
    if not entry.tournament.rules.has_fixtures:
        return
    for player in entry.players:
        if _places_for_others(entry, player, only_to_come=True).exists():
            raise _refusal(player)


def _places_for_others(entry: Entry, player: Player, only_to_come: bool = False) -> QuerySet[Place]:
    """The places at which a player sits for other teams. A team that withdraws frees its own."""
    matches = Match.objects.filter(leg__pairing__round__tournament=entry.tournament_id, forfeit="")
    if only_to_come:
        matches = matches.exclude(status=Match.Status.FINISHED)
    teams = Team.with_player(player)
    as_host = Q(side="NS", pairing__legs__match__in=matches.filter(ns__in=teams))
    as_guest = Q(side="EW", pairing__legs__match__in=matches.filter(ew__in=teams))
    return Place.objects.filter(as_host | as_guest, entry__withdrawn=False).exclude(entry=entry)


def _refusal(player: Player) -> Conflict:
    message = _("%(player)s has a match for another team of this league.")
    return Conflict(message % {"player": player}, "entered")

"""The entries and the matches that a player is in."""

from django.db.models import Q, QuerySet

from clubs.models import Player, Team
from games.models import Match
from tournaments.models import Entry


def entries_of(player: Player) -> QuerySet[Entry]:
    return Entry.objects.filter(Q(team__in=Team.with_player(player)) | Q(player=player))


def matches_played_by(player: Player) -> QuerySet[Match]:
    teams = Team.with_player(player)
    return Match.objects.filter(Q(ns__in=teams) | Q(ew__in=teams))

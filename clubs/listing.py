"""Finding clubs, players and accounts, for pages and the API alike."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from clubs.access import Viewer, require_organiser
from clubs.models import Club, Player, User
from clubs.models.search import matching
from clubs.privacy import FULL_NAMES, Names
from common.searching import Search


def find_clubs(query: str) -> QuerySet[Club]:
    return matching(Club.objects.order_by("search", "pk"), query)


def find_players(club: Club, names: Names, query: str = "") -> QuerySet[Player]:
    players = club.players.filter(merged_into=None, anonymised=False).select_related("user")
    if names == FULL_NAMES:
        return matching(players.order_by("search", "pk"), query)
    # A search, or even the alphabetical order, would give hidden names away.
    return players.none() if query else players.order_by("pk")


def find_accounts(query: str) -> QuerySet[User]:
    return Search(query).in_fields(User.objects.order_by("key", "pk"), "username")


def player_to_change(viewer: Viewer, pk: int) -> tuple[User, Club, Player]:
    """Find a person for an organiser to edit. Returns the organiser, the club and the player."""
    player = get_object_or_404(Player, pk=pk, kind=Player.Kind.PERSON)
    assert player.club
    return require_organiser(viewer, player.club), player.club, player

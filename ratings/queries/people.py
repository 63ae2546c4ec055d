"""Finding a person in whichever club they play."""

from typing import NamedTuple

from django.db.models import Q

from clubs.access import Viewer
from clubs.models import Club, Membership, Player, User
from common.listing import Search
from ratings.models import Rating

MOST_PEOPLE = 30


class Found(NamedTuple):
    player: Player
    rating: float | None


def find_people(viewer: Viewer, query: str) -> list[Found]:
    """Search for people by name, in the clubs whose full names the viewer may see.

    Searching the other clubs would give their hidden names away.
    """
    search = Search(query)
    if search.is_blank:
        return []
    people = Player.objects.filter(kind=Player.Kind.PERSON, merged_into=None, anonymised=False)
    if not viewer.is_superuser:
        shown = Q(club__name_display=Club.NameDisplay.FULL)
        if isinstance(viewer, User):
            shown |= Q(club__in=Membership.objects.filter(user=viewer).values("club"))
        people = people.filter(shown)
    matching = search.in_column(people).select_related("club").order_by("search", "pk")
    players = list(matching[:MOST_PEOPLE])
    rated = Rating.objects.filter(player__in=players, matches__gt=0)
    ratings = dict(rated.values_list("player", "mean"))
    return [Found(player, ratings.get(player.pk)) for player in players]

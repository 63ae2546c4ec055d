"""Who is speaking for a match or an entry: an organiser, or the entry's own people."""

from django.utils.crypto import constant_time_compare
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request

from clubs.access import can_organise, require_admin, require_organiser
from clubs.models import User
from clubs.throttling import actor_of
from games.models import Match
from tournaments.entry_access import own_entry_in
from tournaments.models import Entry

ENTRY_TOKEN = OpenApiParameter(
    "Entry-Token",
    location=OpenApiParameter.HEADER,
    description="The token of an entry's private link, in place of an account.",
)


def organiser_of(request: Request, match: Match) -> User:
    viewer = request.user
    return require_organiser(viewer, match.club) if match.club else require_admin(viewer)


def match_speaker(request: Request, match: Match) -> tuple[User | None, Entry | None]:
    """An organiser and no entry, or else one of the match's entries and its account, if any."""
    token = request.headers.get("Entry-Token", "")
    organises = match.club is not None and can_organise(request.user, match.club)
    if (token or not organises) and (entry := own_entry_in(match, request.user, token)):
        return actor_of(request), entry
    return organiser_of(request, match), None


def entry_speaker(request: Request, entry: Entry) -> User | None:
    """An organiser, one of the entry's players, or whoever has its token."""
    plays = request.user.pk and any(one.user_id == request.user.pk for one in entry.players)
    if plays or constant_time_compare(request.headers.get("Entry-Token", ""), entry.token):
        return actor_of(request)
    return require_organiser(request.user, entry.tournament.club)

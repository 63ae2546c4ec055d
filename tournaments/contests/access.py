"""Who may submit to a contest."""

from django.core.exceptions import PermissionDenied
from django.http import Http404
from django.utils.translation import gettext as _

from clubs.access import Viewer, require_user, role_in
from clubs.models import User
from tournaments.access import find_tournament
from tournaments.contests.format import is_contest
from tournaments.models import Tournament


def find_contest(pk: int) -> Tournament:
    tournament = find_tournament(pk)
    if not is_contest(tournament):
        raise Http404
    return tournament


def may_enter(viewer: Viewer, contest: Tournament) -> bool:
    return not contest.members_only or role_in(viewer, contest.club) is not None


def require_entrant(viewer: Viewer, contest: Tournament) -> User:
    user = require_user(viewer)
    if not may_enter(user, contest):
        message = _("This contest is for the members of %(club)s. Ask its organiser for the link.")
        raise PermissionDenied(message % {"club": contest.club.name})
    return user

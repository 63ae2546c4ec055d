"""Who may confirm, correct or delete a match outside any tournament."""

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from clubs.access import Viewer, can_organise, require_user
from clubs.models import User
from games.models import Match, MatchKind


def stands_alone(match: Match) -> bool:
    """Whether people played this match outside any tournament."""
    return match.kind == MatchKind.PEOPLE and not hasattr(match, "leg")


def is_recorder(viewer: Viewer, match: Match) -> bool:
    has_one = hasattr(match, "friendly") and match.friendly.recorded_by_id is not None
    return has_one and match.friendly.recorded_by_id == viewer.pk


def side_of_account(match: Match, user_id: int | None) -> str:
    """The side on which that account's player sat, or nothing."""
    for side, team in (("NS", match.ns), ("EW", match.ew)):
        if user_id is not None and user_id in (team.a.user_id, team.b.user_id):
            return side
    return ""


def can_confirm(viewer: Viewer, match: Match, has_link: bool = False) -> bool:
    """Whether someone may confirm a friendly.

    An organiser can, and so can an opponent of the recorder, by account or with the link.
    """
    if match.club and can_organise(viewer, match.club):
        return True
    if not hasattr(match, "friendly") or is_recorder(viewer, match):
        return False
    side = side_of_account(match, viewer.pk)
    if side:
        return side != side_of_account(match, match.friendly.recorded_by_id)
    return has_link


def can_change(viewer: Viewer, match: Match) -> bool:
    """Whether someone may change a friendly: an organiser always, the recorder until it counts."""
    if match.club and can_organise(viewer, match.club):
        return True
    return is_recorder(viewer, match) and not match.is_finished


def require_changer(viewer: Viewer, match: Match) -> User:
    if not can_change(viewer, match):
        raise PermissionDenied(_("Only this club's organisers can do that."))
    return require_user(viewer)


def require_confirmer(viewer: Viewer, match: Match, token: str = "") -> User | None:
    """The account that confirms or declines the match, or None for a visitor with its link."""
    has_link = hasattr(match, "friendly") and constant_time_compare(token, match.friendly.token)
    if not can_confirm(viewer, match, has_link):
        raise PermissionDenied(_("Only an opponent or an organiser can confirm this match."))
    return None if isinstance(viewer, AnonymousUser) else viewer

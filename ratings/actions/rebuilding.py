"""Rating a pool again from its first match."""

from django.db import transaction

from clubs.access import Viewer, require_admin, require_organiser
from clubs.audit import log
from clubs.models import Club, User
from ratings.models import Pool
from ratings.recompute.updating import mark_pool_stale


def require_rebuilder(viewer: Viewer, club: Club | None) -> User:
    return require_organiser(viewer, club) if club else require_admin(viewer)


@transaction.atomic
def rebuild_ratings(actor: User, club: Club | None) -> None:
    """Have the workers rate a club's matches, or else the bots', again from the first."""
    mark_pool_stale(club)
    log(club, actor, "rebuild_ratings", Pool.objects.get(club=club))

"""Creating a club and changing its settings."""

from datetime import timedelta
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django.db import transaction
from django.utils.translation import gettext as _

from clubs.actions.naming import checked_name
from clubs.audit import log
from clubs.models import Club, Membership, User
from clubs.throttling import Limit
from common.errors import Conflict, Invalid, check_choice

SETTINGS = ("name", "time_zone", "name_display", "indexable", "friendlies")
NEW_CLUBS = Limit("new clubs", 100, timedelta(days=1))


def create_club(actor: User, name: str, **options: Any) -> Club:
    club = Club()
    _apply(club, {"name": name, **options})
    if not actor.is_superuser:
        NEW_CLUBS.spend(actor.pk)
    with transaction.atomic():
        club.save()
        Membership.objects.create(user=actor, club=club, role=Membership.Role.ORGANISER)
        log(club, actor, "create_club", club, after={"name": club.name})
    return club


@transaction.atomic
def update_club(actor: User, club: Club, **changes: Any) -> Club:
    lock_club(club)
    club.refresh_from_db()
    before = {field: getattr(club, field) for field in SETTINGS}
    _apply(club, changes)
    after = {f: getattr(club, f) for f in SETTINGS if getattr(club, f) != before[f]}
    if after:
        club.save()
        log(club, actor, "update_club", club, {field: before[field] for field in after}, after)
    return club


def lock_club(club: Club) -> None:
    """Lock a club, so that changes to its people happen one at a time.

    Take this lock after any tournament's.
    """
    # `no_key` lets other transactions go on inserting rows that point to the club.
    if not list(Club.objects.select_for_update(no_key=True).filter(pk=club.pk)):
        raise Conflict(_("Someone has just removed it. Reload the page."), "gone")


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def _apply(club: Club, changes: dict[str, Any]) -> None:
    for field in SETTINGS:
        setattr(club, field, changes.get(field, getattr(club, field)))
    club.name = checked_name(club.name)
    if club.time_zone not in time_zones():
        raise Invalid("time_zone", _("Give a time zone such as Europe/Paris."))
    check_choice("name_display", club.name_display, Club.NameDisplay.values)
    check_choice("friendlies", club.friendlies, Club.Friendlies.values)

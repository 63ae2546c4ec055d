"""A club's players. Merging and anonymising also write to tournaments, and live there."""

from django.db import transaction
from django.utils.translation import gettext as _

from clubs.actions.clubs import lock_club
from clubs.actions.naming import checked_name
from clubs.audit import log
from clubs.models import Club, Player, User
from common.errors import Conflict, Invalid
from common.names import name_key


@transaction.atomic
def add_player(actor: User, club: Club, name: str, namesake: bool = False) -> Player:
    """Add a person to a club.

    If a player already has the name, `namesake` must confirm that this is someone else.
    """
    lock_club(club)
    player = Player(club=club, name=checked_name(name))
    _check_namesake(player, namesake)
    player.save()
    log(club, actor, "add_player", player)
    return player


@transaction.atomic
def rename_player(actor: User, player: Player, name: str, namesake: bool = False) -> Player:
    club = lock_player(player)
    before, player.name = player.name, checked_name(name)
    if name_key(player.name) != player.key:
        _check_namesake(player, namesake)
    if player.name != before:
        player.save()
        club.touch()
        log(club, actor, "rename_player", player, {"name": before}, {"name": player.name})
    return player


@transaction.atomic
def link_player(actor: User, player: Player, user: User | None) -> Player:
    """Link a player to a member's account, or with None, remove the link."""
    club = lock_player(player)
    before = player.user_id
    if user and user.pk != before:
        if not club.memberships.filter(user=user).exists():
            raise Invalid("user", _("That account is not a member of this club."))
        if other := club.players.filter(user=user).first():
            message = _("That account is already linked to %(name)s.")
            raise Conflict(message % {"name": other.name})
        player.invitations.all().delete()
    player.user = user
    if player.user_id != before:
        player.save()
        verb = "link_player" if user else "unlink_player"
        log(club, actor, verb, player, after={"user": user.pk} if user else None)
    return player


def lock_player(player: Player) -> Club:
    """Locks the player's club and reads the player again."""
    assert player.club
    lock_club(player.club)
    player.refresh_from_db()
    require_current(player)
    return player.club


def require_current(player: Player) -> None:
    """Refuse a player who has been merged into another or anonymised."""
    if player.merged_into_id:
        raise Conflict(_("This player has been merged into another."))
    if player.anonymised:
        raise Conflict(_("This player has been anonymised."))


def _check_namesake(player: Player, confirmed: bool) -> None:
    same = Player.objects.filter(club=player.club, key=name_key(player.name), merged_into=None)
    if not confirmed and same.filter(anonymised=False).exists():
        message = _("The club already has a %(name)s. Confirm that this is another person.")
        raise Conflict(message % {"name": player.name}, "namesake")

"""Changing or deleting a player. It is here because both depend on the player's entries."""

from typing import TypedDict, Unpack

from django.db import transaction
from django.utils.translation import gettext as _

from clubs.audit import log, subject_of
from clubs.models import Player, Team, User
from clubs.players.actions import link_player, lock_player, rename_player
from common.errors import Conflict
from tournaments.actions.merging import lock_tournaments
from tournaments.actions.namesakes import mark_namesakes_beside
from tournaments.appearances import entries_of, matches_played_by
from tournaments.models import Merge


class PlayerChanges(TypedDict, total=False):
    name: str
    user: User | None


@transaction.atomic
def update_player(
    actor: User, player: Player, namesake: bool = False, **changes: Unpack[PlayerChanges]
) -> Player:
    """Rename a player and link it to an account, both or neither."""
    assert player.club
    lock_tournaments(player.club)
    if "name" in changes:
        rename_player(actor, player, changes["name"], namesake)
        mark_namesakes_beside(entries_of(player))
    if "user" in changes:
        link_player(actor, player, changes["user"])
    return player


@transaction.atomic
def delete_player(actor: User | None, player: Player) -> None:
    """Delete a player made by mistake, who is in no entry and no match."""
    assert player.club
    lock_tournaments(player.club)
    club = lock_player(player)
    if reason := why_player_stays(player):
        raise Conflict(reason, "in_use")
    # The log keeps that it happened, and not the name: there is nobody left to anonymise.
    club.events.filter(subject=subject_of(player)).update(before=None, after=None)
    log(club, actor, "delete_player", player)
    Team.with_player(player).delete()
    player.delete()


def why_player_stays(player: Player) -> str:
    """Why the player cannot be deleted and what to do instead, or nothing if it can be."""
    facts = {"name": player.name}
    if matches_played_by(player).exists():
        message = _("%(name)s is in a match. Merge this player into another, or anonymise it.")
    elif entry := entries_of(player).select_related("tournament").first():
        message = _(
            "%(name)s is entered in %(tournament)s. Remove that entry or replace the player in "
            "it, or else anonymise the player."
        )
        facts["tournament"] = entry.tournament.name
    elif Merge.objects.filter(target=player).exists():
        message = _("Another player was merged into %(name)s. Undo that merge first.")
    else:
        return ""
    return message % facts

"""Adding, renaming and linking a club's players, and making their teams."""

from collections.abc import Iterable, Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from clubs.audit import log
from clubs.locks import lock_club
from clubs.models import Club, Player, Team, User
from common.bulk import NewRows
from common.errors import Conflict, Invalid, checked_name
from common.names import name_key

_PLAYERS_AT_ONCE = 10_000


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


def _check_namesake(player: Player, confirmed: bool) -> None:
    same = Player.objects.filter(club=player.club, key=name_key(player.name), merged_into=None)
    if not confirmed and same.filter(anonymised=False).exists():
        message = _("The club already has a %(name)s. Confirm that this is another person.")
        raise Conflict(message % {"name": player.name}, "namesake")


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
    """Lock the player's club, and read the player again."""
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


def teams_for(
    pairs: Iterable[Sequence[Player]], new_players: Sequence[Player] = ()
) -> tuple[list[Team], NewRows[Team]]:
    """The team of each pair, and those among them that are still to be inserted.

    `new_players` are the unsaved ones, in the order in which they will be inserted. Insert the
    teams under the club's lock, once it is known that the club has gained none meanwhile.
    """
    turn = {id(player): (1, at) for at, player in enumerate(new_players)}

    def place(player: Player) -> tuple[int, int]:
        """A key that sorts players as their ids will, since a team's first has the lower one."""
        return (0, player.pk) if player.pk else turn[id(player)]

    ordered = [sorted(pair, key=place) for pair in pairs]
    firsts = sorted({a.pk for a, b in ordered if b.pk})
    stored: dict[tuple[int, int], int] = {}
    for start in range(0, len(firsts), _PLAYERS_AT_ONCE):
        rows = Team.objects.filter(a__in=firsts[start : start + _PLAYERS_AT_ONCE])
        stored |= {(a, b): pk for a, b, pk in rows.values_list("a", "b", "pk")}
    teams: dict[tuple[object, object], Team] = {}
    for a, b in ordered:
        if (place(a), place(b)) not in teams:
            team = teams[place(a), place(b)] = Team(pk=stored.get((a.pk, b.pk)), a=a, b=b)
            team._state.adding = team.pk is None
    new = NewRows(team for team in teams.values() if team.pk is None)
    return [teams[place(a), place(b)] for a, b in ordered], new

"""Adding, renaming and linking a club's players, and making their teams."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from clubs.audit import log
from clubs.locks import lock_club
from clubs.models import Club, Player, Team, User
from clubs.persons import give_licences, holders_of, new_licences, players_around, relink
from common.bulk import NewRows, update_rows
from common.errors import Conflict, Invalid, checked_name, gone_refusal
from common.names import clean_name, licence_key, name_key

_PLAYERS_AT_ONCE = 10_000

# A name finds the club's player of that name or makes one. An unsaved Player is new, unless
# the club already has a player with its licence, or for the person whom its `home` names.
Someone = Player | str


@transaction.atomic
def add_player(
    actor: User, club: Club, name: str, namesake: bool = False, licence: str = ""
) -> Player:
    """Add a person to a club.

    If a player already has the name, `namesake` must confirm that this is someone else.
    """
    lock_club(club)
    player = Player(club=club, name=checked_name(name))
    _check_namesake(club, player, namesake)
    player.save()
    if licence:
        give_licences(club, {player: licence})
        player.refresh_from_db()
    log(club, actor, "add_player", player)
    return player


@transaction.atomic
def rename_player(actor: User, player: Player, name: str, namesake: bool = False) -> Player:
    club = lock_player(player)
    before, player.name = player.name, checked_name(name)
    if name_key(player.name) != player.key:
        _check_namesake(club, player, namesake)
    if player.name != before:
        player.save()
        club.touch()
        log(club, actor, "rename_player", player, {"name": before}, {"name": player.name})
    return player


def rename_bots(names: dict[Player, str]) -> None:
    """Give bots' players new names, and outdate the pages of the clubs where they are entered."""
    teams = Team.with_any_of([bot.pk for bot in names])
    clubs = list(Club.objects.filter(tournaments__entries__team__in=teams).distinct())
    lock_club(*clubs)
    for bot, name in names.items():
        bot.name = name
        bot.save()
    for club in clubs:
        club.touch()


def _check_namesake(club: Club, player: Player, confirmed: bool) -> None:
    if not confirmed and club.current_players().filter(key=name_key(player.name)).exists():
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
        require_unlinked(club, user)
        player.invitations.all().delete()
    player.user = user
    if player.user_id != before:
        player.save()
        verb = "link_player" if user else "unlink_player"
        log(club, actor, verb, player, after={"user": user.pk} if user else None)
        if player.licence and club.is_federated:
            relink(club, [player.licence_key])
            player.refresh_from_db()
    return player


def require_unlinked(club: Club, user: User) -> None:
    """Refuse an account that already has a player in this club."""
    if own := club.players.filter(user=user).first():
        raise Conflict(_("That account is already linked to %(name)s.") % {"name": own.name})


def lock_player(player: Player) -> Club:
    """Lock the player's club, and read the player again."""
    assert player.club
    lock_club(player.club)
    return reread_player(player)


def reread_player(player: Player) -> Club:
    """Read a player again, and give their club, whose lock the caller holds."""
    player.refresh_from_db()
    require_current(player)
    assert player.club
    return player.club


def require_current(player: Player) -> None:
    """Refuse a player who has been merged into another or anonymised."""
    if player.merged_into_id:
        raise Conflict(_("This player has been merged into another."))
    if player.anonymised:
        raise Conflict(_("This player has been anonymised."))


def require_current_in(club: Club, player: Player) -> None:
    if player.club_id != club.pk:
        raise Invalid("player", _("That player is not in this club."))
    require_current(player)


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


def find_or_add_teams(pairs: Sequence[Sequence[Player]]) -> list[Team]:
    """The team of each pair, made if it is new. The caller holds the club's lock."""
    teams, new = teams_for(pairs)
    new.insert()
    return teams


def find_or_add_players(club: Club, people: Sequence[Someone]) -> list[Player]:
    """The player that each stands for, who is added to the club if new."""
    # Two tournaments could otherwise each make a player of the same new name.
    lock_club(club)
    players, new = players_for(club, people)
    new.insert()
    return players


def players_for(club: Club, people: Sequence[Someone]) -> tuple[list[Player], NewRows[Player]]:
    """The player that each stands for, and those among them that are still to be inserted."""
    keys = {name_key(who) for who in people if isinstance(who, str)}
    known: dict[str, list[Player]] = defaultdict(list)
    for player in club.current_players().filter(key__in=keys):
        known[player.key].append(player)

    # One may have been merged away since this request read it.
    ids = [who.pk for who in people if isinstance(who, Player) and who.pk]
    current = set(club.players.filter(pk__in=ids, merged_into=None).values_list("pk", flat=True))

    persons = _Persons(club, [who for who in people if isinstance(who, Player) and not who.pk])

    def find(who: Someone) -> Player:
        if isinstance(who, Player):
            if who.pk and who.pk not in current:
                raise Invalid("players", _("This club has no player %(id)d.") % {"id": who.pk})
            return who if who.pk else persons.find(who)
        namesakes = known[name_key(who)]
        if len(namesakes) > 1:
            message = _("Several players are called %(name)s. Choose one from the list, or by id.")
            raise Invalid("players", message % {"name": clean_name(who)})
        if not namesakes:
            namesakes.append(Player(name=who))
        return namesakes[0]

    players = [find(who) for who in people]
    new = list({id(player): player for player in players if player.pk is None}.values())
    for player in new:
        player.club, player.name = club, checked_name(player.name, "players")
        player.key = name_key(player.name)
        if is_unknown_licence(player):
            message = _("Nobody has the licence %(licence)s.")
            raise Invalid("players", message % {"licence": player.name})
    return players, NewPlayers(club, new)


def is_unknown_licence(player: Player) -> bool:
    """Whether a federation's club would get a new player who is named by a mere number."""
    if player.pk or player.licence or player.home_id or any(map(str.isalpha, player.name)):
        return False
    return bool(player.club and player.club.is_federated)


class _Persons:
    """Finds a club's own player for an unsaved one who has a licence or a `home`."""

    def __init__(self, club: Club, unsaved: Sequence[Player]) -> None:
        holders = holders_of(club, (one.licence for one in unsaved))
        self._by_licence = {key: same[0].pk for key, same in holders.items()}
        wanted = {*self._by_licence.values(), *(one.home_id for one in unsaved if one.home_id)}
        own = club.players.filter(Q(pk__in=wanted) | Q(home__in=wanted), anonymised=False)
        self._own: dict[int | str, Player] = {one.person_id: one for one in own} if wanted else {}

    def find(self, who: Player) -> Player:
        key = licence_key(who.licence)
        person = self._by_licence.get(key) or who.home_id or key
        return self._own.setdefault(person, who) if person else who


class NewPlayers(NewRows[Player]):
    """Unsaved players. Inserting them joins each to the person whom their licence or `home` names.

    A visitor takes their name at home, and is issued a licence if they have none.
    """

    def __init__(self, club: Club, players: Sequence[Player]) -> None:
        self._club = club
        self._links = [
            (one, one.licence, one.home_id) for one in players if one.licence or one.home_id
        ]
        for player, _licence, _home in self._links:
            player.licence, player.home_id = "", None
        super().__init__(players)

    def insert(self) -> list[Player]:
        super().insert()
        if self._links:
            homes = self._homes()
            self._name_visitors(homes)
            give_licences(self._club, self._licences(homes))
        return self.rows

    def _homes(self) -> dict[int, Player]:
        wanted = [home for _player, _licence, home in self._links if home]
        homes = players_around(self._club).filter(anonymised=False).in_bulk(wanted)
        if len(homes) < len(wanted):
            raise gone_refusal()
        return homes

    def _name_visitors(self, homes: Mapping[int, Player]) -> None:
        renamed = []
        for player, _licence, pk in self._links:
            if pk and player.name != homes[pk].name:
                player.name, player.key = homes[pk].name, homes[pk].key
                renamed.append(player)
        update_rows(renamed, ["name", "key", "search"])

    def _licences(self, homes: Mapping[int, Player]) -> dict[Player, str]:
        issued = iter(new_licences(sum(not home.licence for home in homes.values())))
        licences = {}
        for player, licence, pk in self._links:
            if pk and not homes[pk].licence:
                licences[homes[pk]] = licence or next(issued)
            licences[player] = (homes[pk].licence or licences[homes[pk]]) if pk else licence
        return licences

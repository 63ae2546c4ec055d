"""From what was typed to a club's players and teams, many at a time."""

from collections import defaultdict
from collections.abc import Sequence

from django.utils.translation import gettext as _

from clubs.locks import lock_club
from clubs.models import Club, Player, Team
from clubs.players.actions import teams_for
from common.bulk import NewRows
from common.errors import Invalid, checked_name
from common.names import clean_name, name_key

# A name finds the club's player of that name or makes one. An unsaved Player is always new.
Someone = Player | str


def find_players(club: Club, people: Sequence[Someone]) -> list[Player]:
    # Two tournaments could otherwise each make a player of the same new name.
    lock_club(club)
    players, new = players_for(club, people)
    new.insert()
    return players


def players_for(club: Club, people: Sequence[Someone]) -> tuple[list[Player], NewRows[Player]]:
    """The player that each stands for, and those among them that are still to be inserted."""
    keys = {name_key(who) for who in people if isinstance(who, str)}
    known: dict[str, list[Player]] = defaultdict(list)
    for player in club.players.filter(key__in=keys, merged_into=None, anonymised=False):
        known[player.key].append(player)

    # One may have been merged away since this request read it.
    ids = [who.pk for who in people if isinstance(who, Player) and who.pk]
    current = set(club.players.filter(pk__in=ids, merged_into=None).values_list("pk", flat=True))

    def find(who: Someone) -> Player:
        if isinstance(who, Player):
            if who.pk and who.pk not in current:
                raise Invalid("players", _("This club has no player %(id)d.") % {"id": who.pk})
            return who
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
    return players, NewRows(new)


def find_teams(pairs: Sequence[Sequence[Player]]) -> list[Team]:
    """The team of each pair, made if it is new. The caller holds the club's lock."""
    teams, new = teams_for(pairs)
    new.insert()
    return teams

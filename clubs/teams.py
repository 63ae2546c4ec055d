"""The teams of many pairs of players at once."""

from collections.abc import Iterable, Sequence

from clubs.models import Player, Team
from common.bulk import NewRows

_PLAYERS_AT_ONCE = 10_000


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

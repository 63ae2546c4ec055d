"""The chance of winning for any two sides, which need never have played together."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from clubs.models import Player, Team
from clubs.privacy import Names
from common.errors import Invalid
from ratings.algorithms.results import USUAL_TARGET
from ratings.queries.lookup import Ratings

SEATS = ("a1", "a2", "b1", "b2")


@dataclass(frozen=True)
class Contender:
    team: int | None
    name: str
    rating: float
    deviation: float
    chance: float


def forecast(seats: dict[str, Player], names: Names, target: int = USUAL_TARGET) -> list[Contender]:
    """The ratings and chances of sides a and b, given a player for each of `SEATS`."""
    players = [seats[seat] for seat in SEATS]
    for number, (seat, player) in enumerate(zip(SEATS, players, strict=True)):
        if player.club_id != players[0].club_id:
            raise Invalid(seat, _("Ratings compare only within one club, or among bots."))
        if player.club_id and player in players[:number]:
            raise Invalid(seat, _("Choose four different players."))
    a, b = _team(*players[:2]), _team(*players[2:])
    ratings = Ratings(teams=[a, b])
    chance = ratings.chance(a, b, target)
    return [
        Contender(team.pk, names.team(team), *ratings.team(team), its_chance)
        for team, its_chance in ((a, chance), (b, 1 - chance))
    ]


def _team(one: Player, other: Player) -> Team:
    a, b = sorted((one, other), key=lambda player: player.pk)
    return Team(pk=Team.objects.filter(a=a, b=b).values_list("id", flat=True).first(), a=a, b=b)

"""Today's ratings of given players and teams, rated or not, and their chances of winning."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import hypot, sqrt

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from clubs.models import Player, Team
from clubs.privacy import Names
from common.errors import Invalid
from ratings.algorithms.rater import Rater
from ratings.algorithms.results import USUAL_TARGET, Side
from ratings.algorithms.strength import (
    PARTNERSHIP,
    Bond,
    Estimate,
    Strength,
    chance_of_winning,
    team_rating,
    widen,
)
from ratings.models import Pool, Rating
from ratings.recompute.matches import Lineage, day_of

SEATS = ("a1", "a2", "b1", "b2")


class Ratings:
    """The published ratings, with the deviations widened to today."""

    def __init__(self, players: Iterable[int] = (), teams: Iterable[Team] = ()) -> None:
        """Load the ratings of these players and teams. The teams need not be saved."""
        teams = list(teams)
        wanted = {*players, *(player for team in teams for player in side_of(team))}
        self._today = day_of(timezone.now())
        clubs = dict(Player.objects.filter(pk__in=wanted).values_list("id", "club"))
        self._clubs = {player: club for player, club in clubs.items() if club}  # Bots have none.
        pools = Pool.objects.filter(club__in=set(self._clubs.values()))
        self._raters = defaultdict(Rater, {pool.club_id: pool.rater() for pool in pools})
        self._players: dict[int, Strength] = {}
        self._bonds: dict[Side, Bond] = {}

        lineage = Lineage(clubs.keys() - self._clubs.keys())
        sides = {team.pk: side_of(team) for team in teams if team.pk}
        whose = Q(player__in=wanted | lineage.forebears) | Q(team__in=sides)
        rows = Rating.objects.filter(whose, matches__gt=0)
        for player, team, mean, variance, day, matches in rows.values_list(
            "player", "team", "mean", "variance", "day", "matches"
        ):
            if player in self._clubs:
                variance = widen(variance, self._today - day)
            if player:
                self._players[player] = Strength(mean, variance, self._today, matches)
            else:
                self._bonds[sides[team]] = Bond(mean, variance, matches)
        for player in clubs.keys() - self._players.keys():
            if club := clubs[player]:
                self._players[player] = self._raters[club].enter(player)
            else:
                self._players[player] = lineage.first_strength(player, self._players)

    def player(self, player: int) -> tuple[float, float]:
        """A rating and its deviation."""
        strength = self._players[player]
        return strength.mean, sqrt(strength.variance)

    def team(self, team: Team) -> tuple[float, float]:
        """A rating and its deviation. A bot that partners itself is just that bot."""
        a, b = side = side_of(team)
        if a == b:
            return self.player(a)
        bond = self._bonds.get(side) or Bond(0.0, PARTNERSHIP)
        rating, deviation = team_rating(self._players[a], self._players[b], bond)
        if a not in self._clubs and bond.matches:
            deviation = sqrt(bond.variance)  # The joint fit gives that of the whole team.
        return rating, deviation

    def chance(self, team: Team, other: Team, target: float = USUAL_TARGET) -> float:
        """The chance that `team` beats `other`, which is of the same pool."""
        if club := self._clubs.get(team.a_id):
            rater = self._raters[club]
            rater.players, rater.bonds = self._players, self._bonds
            return rater.chance(side_of(team), side_of(other), self._today, target)
        (ours, our_doubt), (theirs, their_doubt) = self.team(team), self.team(other)
        return chance_of_winning(Estimate(ours - theirs, hypot(our_doubt, their_doubt)), target)


def side_of(team: Team) -> Side:
    return team.a_id, team.b_id


def player_ratings(players: Iterable[Player]) -> dict[int, float]:
    ids = [player.pk for player in players]
    ratings = Ratings(players=ids)
    return {player: ratings.player(player)[0] for player in ids}


def team_ratings(teams: Iterable[Team]) -> dict[int, float]:
    teams = list(teams)
    ratings = Ratings(teams=teams)
    return {team.pk: ratings.team(team)[0] for team in teams}


def win_chances(pairings: Sequence[tuple[Team, Team]], target: float = USUAL_TARGET) -> list[float]:
    """For each pairing, the chance that its first team wins."""
    ratings = Ratings(teams=(team for pairing in pairings for team in pairing))
    return [ratings.chance(team, other, target) for team, other in pairings]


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

"""Today's ratings of given players and teams, rated or not, in a constant number of queries."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import hypot, sqrt

from django.db.models import Q
from django.utils import timezone

from clubs.models import Player, Team
from ratings.algorithms import Bond, Rater, Side, Strength, team_rating
from ratings.algorithms.estimate import Estimate, chance_of_winning
from ratings.algorithms.results import USUAL_TARGET
from ratings.algorithms.strength import PARTNERSHIP, widen
from ratings.models import Pool, Rating
from ratings.recompute.lineage import Lineage
from ratings.recompute.matches import day_of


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

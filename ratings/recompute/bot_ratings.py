"""From the bots' results, through the joint fit, to their rows of `Rating`."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, field

from django.utils import timezone

from games.models import BotVersion, Match
from ratings.algorithms import CENTRE, Side
from ratings.algorithms.estimate import Estimate
from ratings.algorithms.joint import fit_jointly
from ratings.algorithms.strength import NEW_BOT
from ratings.algorithms.trail import trail
from ratings.models import Rating
from ratings.recompute.bot_results import all_played, anchor_player, rated_bot_matches
from ratings.recompute.matches import MONTH, day_of


@dataclass
class Record:
    """A player's or a team's matches, as their places in the list of all of them."""

    matches: list[int] = field(default_factory=list)
    wins: int = 0


def fitted_ratings() -> list[Rating]:
    """An unsaved row for each bot version and each team that has a rated match."""
    pool = FittedPool()
    return [*map(pool.rating_of_player, pool.players), *map(pool.rating_of_team, pool.teams)]


class FittedPool:
    def __init__(self) -> None:
        ids, self._matches, self._sides = all_played()
        self._fit = fit_jointly(self._matches, anchor_player())
        older = rated_bot_matches().filter(played_at__lt=timezone.now() - MONTH)
        self._first_of_month = older.count()

        by_side: dict[Side, Record] = defaultdict(Record)
        for place, match in enumerate(self._matches):
            by_side[match.first].matches.append(place)
            by_side[match.second].matches.append(place)
            by_side[match.first if match.won else match.second].wins += 1
        self.teams = {team: by_side[side] for team, side in self._sides.items() if side in by_side}
        # Only the time of each team's last match is needed. A player's is one of those.
        lasts = {record.matches[-1] for record in by_side.values()}
        stored = Match.objects.only("played_at").in_bulk([ids[place] for place in lasts])
        times = {pk: match.played_at for pk, match in stored.items()}
        self._days = {place: day_of(times.get(ids[place]) or timezone.now()) for place in lasts}
        self.players = self._records_of_players()
        sides = {*by_side, *((player, player) for player in self.players)}
        self._strengths = {side: self._fit.strength(side) for side in sides}
        self._means = {side: strength.mean for side, strength in self._strengths.items()}
        self._previous = self._previous_versions()

    def rating_of_player(self, player: int) -> Rating:
        side, record = (player, player), self.players[player]
        rating = self._rating(record, side, self._strengths[side])
        rating.player_id, start = player, CENTRE
        if player in self._previous:
            rating.lead_over, earlier = self._previous[player]
            rating.lead, rating.lead_deviation = self._fit.difference(side, (earlier, earlier))
            start = self._means[earlier, earlier]
        rating.month_ago = self._month_ago(player, start)
        return rating

    def rating_of_team(self, team: int) -> Rating:
        a, b = side = self._sides[team]
        mean, deviation = self._strengths[side]
        own = mean - (self._means[a, a] + self._means[b, b]) / 2
        rating = self._rating(self.teams[team], side, Estimate(own, deviation if a != b else 0.0))
        rating.team_id, rating.month_ago = team, own
        return rating

    def _rating(self, record: Record, side: Side, estimate: Estimate) -> Rating:
        return Rating(
            matches=len(record.matches),
            wins=record.wins,
            mean=estimate.mean,
            variance=min(estimate.deviation**2, NEW_BOT),
            day=self._days[record.matches[-1]],
            anchored=side[0] not in self._fit.adrift,
        )

    def _records_of_players(self) -> dict[int, Record]:
        """Each player's matches and wins, gathered from those of its teams.

        A bot in several seats has played one match, and has won it if it sat on the winning side.
        """
        players: dict[int, Record] = defaultdict(Record)
        for team, record in self.teams.items():
            for player in set(self._sides[team]):
                players[player].matches += record.matches
                players[player].wins += record.wins
        for record in players.values():
            record.matches = sorted(set(record.matches))
        return players

    def _previous_versions(self) -> dict[int, tuple[int, int]]:
        """For each rated version, the number and the player of the rated one before it."""
        previous, latest = {}, dict[int, tuple[int, int]]()
        versions = BotVersion.objects.order_by("number").values_list("bot", "number", "player")
        for bot, number, player in versions:
            if player in self.players:
                if bot in latest:
                    previous[player] = latest[bot]
                latest[bot] = number, player
        return previous

    def _month_ago(self, player: int, start: float) -> float:
        """A version's rating before its first match of the last 30 days."""
        places, final = self.players[player].matches, self._strengths[player, player]
        older = bisect_left(places, self._first_of_month)
        if older == len(places) or not final.deviation:
            return final.mean
        if not older:
            return start
        matches = [self._matches[place] for place in places]
        return trail(player, matches, self._means, start, final)[older].before

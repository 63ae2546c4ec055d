"""Rating the next matches of a pool, and storing that as one step."""

from collections.abc import Collection, Iterator, Sequence
from math import sqrt
from typing import Any

from django.db import connection
from django.db.models import Q

from ratings.algorithms import Bond, Side, Strength, team_rating
from ratings.models import Pool, Rating
from ratings.recompute.drafts import DRAFT_COLUMNS, Draft, save_changes, save_drafts
from ratings.recompute.matches import RatedMatch

# Who a rating belongs to: a player's id, or minus a team's id.
Subject = int
UNRATED = Draft()


class NextStep:
    """Rates some of a club's matches. Making one only reads, and only `save` needs the lock."""

    def __init__(self, pool: Pool, matches: Sequence[RatedMatch]) -> None:
        self._matches = matches
        self._rater = pool.rater()
        self._sides = {m.winning_team: m.result.winners for m in matches}
        self._sides |= {m.losing_team: m.result.losers for m in matches}
        self._ids: dict[Subject, int] = {}
        self._before: dict[Subject, Draft] = {}

        players = {player for side in self._sides.values() for player in side}
        self._load(players, self._sides)
        self._after = dict(self._before)
        self._when = connection.ops.adapt_datetimefield_value
        self._changes = [change for match in matches for change in self._rate(match)]

    def save(self, pool: Pool) -> None:
        ids = self._ids
        new = {
            n: Rating(
                pool_id=pool.pk, player_id=n if n > 0 else None, team_id=-n if n < 0 else None
            )
            for n in self._after
            if n not in ids
        }
        Rating.objects.bulk_create(new.values())
        ids |= {subject: rating.pk for subject, rating in new.items()}
        step = pool.steps.create(
            size=len(self._matches),
            last_played_at=self._matches[-1].played_at,
            last_match=self._matches[-1].id,
            habits_before=pool.habits,
            drafts_before=[(ids[n], *self._before.get(n, UNRATED)) for n in self._after],
        ).pk
        save_changes([(step, ids[subject], *facts) for subject, facts in self._changes])
        save_drafts({ids[subject]: draft for subject, draft in self._after.items()})
        pool.habits = self._rater.habits.dump()

    def _load(self, players: Collection[int], teams: Collection[int]) -> None:
        rows = Rating.objects.filter(Q(player__in=players) | Q(team__in=teams))
        for rating, player, team, *numbers in rows.values_list(
            "id", "player", "team", *DRAFT_COLUMNS
        ):
            matches, _, mean, variance, day, newness, handicap = draft = Draft(*numbers)
            self._ids[player or -team], self._before[player or -team] = rating, draft
            if matches and player:
                strength = Strength(mean, variance, day, matches, newness, handicap)
                self._rater.players[player] = strength
            elif matches:
                self._rater.bonds[self._sides[team]] = Bond(mean, variance, matches)

    def _rate(self, match: RatedMatch) -> Iterator[tuple[Subject, tuple[Any, ...]]]:
        """Rate a match. Yields each team and player, with its `CHANGE_COLUMNS` after the ids."""
        rater, result, drafts = self._rater, match.result, self._after
        players, winners, losers = rater.players, result.winners, result.losers
        means = {n: (players.get(n) or rater.enter(n)).mean for n in winners + losers}
        bonds = {side: rater.bonds.get(side) or rater.pair(side) for side in (winners, losers)}
        before = {side: (bond.mean, self._team(side)[0]) for side, bond in bonds.items()}
        chance = rater.rate(result, match.drawn)

        when = self._when(match.played_at)
        for team, side in (match.winning_team, winners), (match.losing_team, losers):
            is_first = side == winners
            won, as_ns = is_first and not match.drawn, is_first == match.ns_won
            facts = match.id, when, as_ns, won, chance if is_first else 1 - chance
            bond, (own, was) = bonds[side], before[side]
            wins = drafts.get(-team, UNRATED).wins + won
            drafts[-team] = Draft(bond.matches, wins, bond.mean, bond.variance, result.day)
            value, deviation = self._team(side)
            yield -team, (*facts, own, value - was, value, deviation)
            for player in side:
                now, was = players[player], means[player]
                wins = drafts.get(player, UNRATED).wins + won
                drafts[player] = Draft(
                    now.matches, wins, now.mean, now.variance, now.day, now.newness, now.handicap
                )
                yield player, (*facts, was, now.mean - was, now.mean, sqrt(now.variance))

    def _team(self, side: Side) -> tuple[float, float]:
        players = self._rater.players
        return team_rating(players[side[0]], players[side[1]], self._rater.bonds[side])

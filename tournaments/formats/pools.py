"""Pools, then a knockout of the best from each."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from common.errors import Conflict
from tournaments.formats.base import Format
from tournaments.formats.bracket import bracket_seeds
from tournaments.formats.columns import Column, Role
from tournaments.formats.field import require_enough, seed_bracket
from tournaments.formats.knockout import Knockout
from tournaments.formats.plan import PlannedPairing, RoundPlan, Shape, Tie
from tournaments.formats.round_robin import plan_all_play_all, refuse_rematches
from tournaments.history.entries import clubs_kept_apart
from tournaments.history.loading import History
from tournaments.models import Tournament
from tournaments.pairing.berger import round_robin_rounds
from tournaments.pairing.clubmates import seeds_apart
from tournaments.pairing.pools import default_pools, seed_qualifiers, split_into_pools
from tournaments.ranking.scoring import Scoring
from tournaments.ranking.standings import Row
from tournaments.ranking.tiebreaks import AMONG_EQUALS


class Pools(Knockout):
    summary = gettext_lazy("Small round robins, then a knockout of the best from each.")
    options = ("pools", "qualifiers", "double", *Knockout.options)
    usual_tiebreaks = AMONG_EQUALS
    entry_options = ("skips",)

    def shape(self, tournament: Tournament, size: int) -> Shape:
        count = tournament.pools or default_pools(size)
        if size < 2 * count:
            message = _("%(pools)d pools need %(least)d entries, and there are %(count)d.")
            raise Conflict(message % {"pools": count, "least": 2 * count, "count": size})
        sizes = [len(pool) for pool in split_into_pools(range(size), count)]
        qualified = sum(min(members, tournament.qualifiers) for members in sizes)
        if qualified < 2:
            raise Conflict(_("One pool with one qualifier leaves no final. Let two qualify."))
        pool_rounds = round_robin_rounds(max(sizes), double=tournament.double)
        total = pool_rounds + self.bracket_rounds(qualified)
        return Shape(total, pools=count, pool_rounds=pool_rounds)

    def count_pairings(self, tournament: Tournament, size: int, rounds: int) -> int:
        return Format.count_pairings(self, tournament, size, rounds)

    def prepare_round(self, history: History, number: int) -> None:
        """Draw the bracket, when its first round is next."""
        tournament = history.tournament
        if tournament.is_bracket_round(number) and not tournament.bracket_size:
            seeded = self._qualifiers(history, history.withdrawn)
            require_enough(tournament, len(seeded))
            seed_bracket(history, seeded)
            tournament.total_rounds = tournament.pool_rounds + self.bracket_rounds(len(seeded))

    def plan_round(self, history: History, number: int) -> RoundPlan:
        if history.tournament.is_bracket_round(number):
            return super().plan_round(history, number)
        return plan_all_play_all(history, number)

    def check_reseating(self, history: History, planned: Sequence[PlannedPairing]) -> None:
        refuse_rematches(history, planned)

    def columns(self, history: History) -> list[Column]:
        """The tie-breaks apply within a pool, so only the pools' tables have them."""
        return [column for column in super().columns(history) if column.role is not Role.TIEBREAK]

    def scoring(self, tournament: Tournament) -> Scoring:
        return Scoring(all_meet_until=tournament.pool_rounds)

    def pool_standings(self, history: History) -> dict[int, list[Row]]:
        tournament = history.tournament
        outcomes = defaultdict(list)
        for outcome in history.outcomes:
            if outcome.round <= tournament.pool_rounds:
                outcomes[history.entries[outcome.a[0]].pool].append(outcome)
        return {
            pool: _in_chosen_order(
                self.rank(history, members, outcomes[pool]), tournament.tie_orders
            )
            for pool, members in history.groups.items()
            if pool
        }

    def ties(self, history: History) -> list[Tie]:
        tournament = history.tournament
        if not _pools_are_over(history):
            return []
        gone, ties = _cannot_qualify(history), []
        for pool, rows in self.pool_standings(history).items():
            places = tournament.qualifiers
            for _rank, level in groupby(rows, key=lambda row: row.rank):
                entries = [row.entry for row in level if row.entry not in gone]
                if len(entries) > 1 and places > 0:
                    is_chosen = any(set(entries) <= set(order) for order in tournament.tie_orders)
                    ties.append(Tie(pool, tuple(entries), min(places, len(entries)), is_chosen))
                places -= len(entries)
        return ties

    def due_bracket_seeds(self, history: History) -> list[int] | None:
        if not _pools_are_over(history):
            return None
        return self._qualifiers(history, _cannot_qualify(history))

    def _qualifiers(self, history: History, gone: set[int]) -> list[int]:
        """The entries that go on, as seeds. The place of one that has gone passes to the next."""
        pools = self.pool_standings(history).values()
        ranked = [[row.entry for row in rows if row.entry not in gone] for rows in pools]
        seeded = seed_qualifiers(ranked, history.tournament.qualifiers)
        origins = {pk: history.entries[pk].pool for pk in seeded}
        return seeds_apart(seeded, clubs_kept_apart(history), origins)


def _pools_are_over(history: History) -> bool:
    pool_rounds = history.tournament.pool_rounds
    is_paired = 0 < pool_rounds <= history.last_round
    return is_paired and not any(pairing.round <= pool_rounds for pairing in history.awaited)


def _cannot_qualify(history: History) -> set[int]:
    """The entries that have withdrawn. One that had qualified keeps its place, and forfeits it."""
    return history.withdrawn.difference(bracket_seeds(history))


def _in_chosen_order(rows: list[Row], orders: Sequence[Sequence[int]]) -> list[Row]:
    """A pool's rows, with level entries in the organiser's order, or else by seeding."""
    position = {entry: at for order in orders for at, entry in enumerate(order)}
    return sorted(rows, key=lambda row: (row.rank, position.get(row.entry, len(position))))

"""A round robin: every entry meets every other, once or twice."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import ClassVar

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from common.errors import Conflict
from tournaments.formats.base import Format
from tournaments.formats.field import require_enough
from tournaments.formats.plan import PlannedPairing, RoundPlan, Shape
from tournaments.history.loading import History
from tournaments.models import Tournament
from tournaments.pairing.berger import berger_round, round_robin_rounds, rounds_of_cycle_before
from tournaments.pairing.matching import Draw, unordered
from tournaments.pairing.swiss import pair_swiss
from tournaments.ranking.scoring import Scoring
from tournaments.ranking.standings import Row
from tournaments.ranking.tiebreaks import AMONG_EQUALS


class RoundRobin(Format):
    summary = gettext_lazy("Every team meets every other. Best for up to 8 teams.")
    options: ClassVar[tuple[str, ...]] = ("planned_rounds", "double")
    usual_tiebreaks = AMONG_EQUALS

    def settle_options(self, tournament: Tournament, changed: Collection[str]) -> None:
        # A number of rounds that suited the old format would cut the draw short.
        if "format" in changed and "planned_rounds" not in changed:
            tournament.planned_rounds = None

    def shape(self, tournament: Tournament, size: int) -> Shape:
        whole = round_robin_rounds(size, double=tournament.double)
        return Shape(tournament.planned_rounds or whole)

    def rounds_warning(self, tournament: Tournament, size: int) -> str | None:
        asked, cycle = tournament.planned_rounds or 0, round_robin_rounds(size)
        if asked <= cycle or asked % cycle == 0:
            return None
        return _(
            "A round robin of %(size)d entries takes %(most)d rounds: in %(asked)d, some would "
            "meet more often than others. Change the rounds, or accept the rematches."
        ) % {"size": size, "asked": asked, "most": cycle}

    def plan_round(self, history: History, number: int) -> RoundPlan:
        return plan_all_play_all(history, number)

    def check_reseating(self, history: History, planned: Sequence[PlannedPairing]) -> None:
        refuse_rematches(history, planned)

    def scoring(self, tournament: Tournament) -> Scoring:
        return Scoring(all_meet_until=math.inf)

    def standings(self, history: History) -> list[Row]:
        """Rank the entries. Those that missed the draw come last, below the teams that lost."""
        if not history.rounds:
            return super().standings(history)
        others = [pk for pk, entry in history.entries.items() if not entry.seeding]
        outcomes = [outcome for outcome in history.outcomes if outcome.a[0] not in others]
        rows = self.rank(history, history.groups[None], outcomes)
        absent = self.rank(history, others, [])
        return rows + [row._replace(rank=len(rows) + 1) for row in absent]


def plan_all_play_all(history: History, number: int) -> RoundPlan:
    """The next round of a round robin, or of one in each pool."""
    require_enough(history.tournament, len(history.in_the_draw - history.withdrawn))
    plan = RoundPlan(number)
    earlier = _draws_by_pool(history)
    for pool, members in history.groups.items():
        if _has_finished(history, pool, number):
            plan.byes += members
            continue
        draw, rematches = _draw(members, number, earlier[pool])
        stage = history.tournament.stage_before_bracket
        plan.pairings += [PlannedPairing((ns,), (ew,), stage) for ns, ew in draw.pairs]
        plan.byes += draw.byes
        plan.rematches += rematches
    return plan


def refuse_rematches(history: History, planned: Sequence[PlannedPairing]) -> None:
    """Raise `Conflict` for a rematch, which would leave two others no round in which to meet."""
    for pairing in planned:
        ns, ew = (history.entries[pk] for pk in pairing.ns + pairing.ew)
        for past in rounds_of_cycle_before(len(history.groups[ns.pool]), history.last_round):
            if any({ns.pk, ew.pk} == set(p.entries) for p in history.pairings_of(past)):
                message = _("%(one)s and %(other)s have already met, in round %(round)d.")
                raise Conflict(message % {"one": ns, "other": ew, "round": past})


def _has_finished(history: History, pool: int | None, number: int) -> bool:
    """Whether a pool has played all its rounds. A small pool does so before a larger one."""
    own_rounds = round_robin_rounds(len(history.groups[pool]), double=history.tournament.double)
    return pool is not None and number > own_rounds


def _draws_by_pool(history: History) -> dict[int | None, dict[int, Draw]]:
    """What each pool did in each round so far, from one pass over the whole tournament."""
    pool_of = {pk: pool for pool, members in history.groups.items() for pk in members}
    draws: dict[int | None, dict[int, Draw]] = {pool: {} for pool in history.groups}
    for past in range(1, history.last_round + 1):
        pairs, byes = defaultdict(list), defaultdict(list)
        for pairing in history.pairings_of(past):
            pairs[pool_of.get(pairing.ns[0], 0)].append((pairing.ns[0], pairing.ew[0]))
        for entry in history.byes_of(past):
            byes[pool_of.get(entry, 0)].append(entry)
        for pool, own in draws.items():
            own[past] = Draw(tuple(pairs[pool]), tuple(byes[pool]))
    return draws


def _draw(
    members: list[int], number: int, played: dict[int, Draw]
) -> tuple[Draw, list[tuple[int, int]]]:
    cycle = round_robin_rounds(len(members))
    earlier = {past: played[past] for past in rounds_of_cycle_before(len(members), number)}
    if all(_pairs(draw) == _pairs(berger_round(members, past)) for past, draw in earlier.items()):
        return berger_round(members, number), []
    # The organiser has left the Berger table, so search for a way to finish the cycle.
    found = pair_swiss(members, dict.fromkeys(members, 0), earlier.values(), cycle - len(earlier))
    return found, list(found.rematches)


def _pairs(draw: Draw) -> set[tuple[int, int]]:
    return {unordered(*pair) for pair in draw.pairs}

"""The rounds of a round robin or of pools. An entry that is away keeps its seat, and forfeits."""

from collections import defaultdict
from collections.abc import Sequence

from django.utils.translation import gettext as _

from common.errors import Conflict
from tournaments.formats.field import require_enough
from tournaments.formats.plan import PlannedPairing, RoundPlan
from tournaments.history.loading import History
from tournaments.models import Pairing
from tournaments.pairing.berger import berger_round, round_robin_rounds, rounds_of_cycle_before
from tournaments.pairing.draw import Draw, unordered
from tournaments.pairing.swiss import pair_swiss


def plan_all_play_all(history: History, number: int) -> RoundPlan:
    drawn = {pk for members in history.groups.values() for pk in members}
    require_enough(history.tournament, len(drawn - history.withdrawn))
    plan = RoundPlan(number)
    earlier = _draws_by_pool(history)
    for pool, members in history.groups.items():
        if _has_finished(history, pool, number):
            plan.byes += members
            continue
        draw, rematches = _draw(members, number, earlier[pool])
        stage = Pairing.Stage.POOL if pool else Pairing.Stage.MAIN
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

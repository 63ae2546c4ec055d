"""The rounds of a round robin or of pools. An entry that is away keeps its seat, and forfeits."""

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
    for pool, members in history.groups.items():
        if _has_finished(history, pool, number):
            plan.byes += members
            continue
        draw, rematches = _draw(history, members, number)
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


def _draw(history: History, members: list[int], number: int) -> tuple[Draw, list[tuple[int, int]]]:
    cycle, own = round_robin_rounds(len(members)), set(members)
    earlier = {
        past: Draw(
            tuple((p.ns[0], p.ew[0]) for p in history.pairings_of(past) if p.ns[0] in own),
            tuple(entry for entry in history.byes_of(past) if entry in own),
        )
        for past in rounds_of_cycle_before(len(members), number)
    }
    if all(_pairs(draw) == _pairs(berger_round(members, past)) for past, draw in earlier.items()):
        return berger_round(members, number), []
    # The organiser has left the Berger table, so search for a way to finish the cycle.
    found = pair_swiss(members, dict.fromkeys(members, 0), earlier.values(), cycle - len(earlier))
    return found, list(found.rematches)


def _pairs(draw: Draw) -> set[tuple[int, int]]:
    return {unordered(*pair) for pair in draw.pairs}

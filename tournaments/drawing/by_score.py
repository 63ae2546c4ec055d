"""Swiss and mêlée rounds, drawn afresh among those present."""

from tournaments.drawing.field import is_present, require_enough
from tournaments.drawing.plan import PlannedPairing, RoundPlan
from tournaments.history.loading import History
from tournaments.history.standings import overall_standings
from tournaments.pairing.draw import Draw
from tournaments.pairing.melee import MeleeDraw, pair_melee
from tournaments.pairing.swiss import pair_swiss


def plan_swiss(history: History, number: int) -> RoundPlan:
    present = set(_present(history, number))
    rows = [row for row in overall_standings(history) if row.entry in present]
    earlier = [
        Draw(
            tuple((pairing.ns[0], pairing.ew[0]) for pairing in history.pairings_of(past)),
            tuple(history.byes_of(past)),
        )
        for past in range(1, number)
    ]
    scores = {row.entry: row.score for row in rows}
    draw = pair_swiss(list(scores), scores, earlier, _rounds_left(history, number))
    pairings = [PlannedPairing((ns,), (ew,)) for ns, ew in draw.pairs]
    return RoundPlan(number, pairings, list(draw.byes), list(draw.rematches))


def plan_melee(history: History, number: int) -> RoundPlan:
    earlier = [
        MeleeDraw(
            tuple(((p.ns[0], p.ns[1]), (p.ew[0], p.ew[1])) for p in history.pairings_of(past)),
            tuple(history.byes_of(past)),
        )
        for past in range(1, number)
    ]
    left = _rounds_left(history, number)
    draw = pair_melee(_present(history, number), earlier, left, history.tournament.seed)
    pairings = [PlannedPairing(ns, ew) for ns, ew in draw.tables]
    return RoundPlan(number, pairings, list(draw.sitting_out))


def _present(history: History, number: int) -> list[int]:
    entries = history.entries.values()
    present = [entry.pk for entry in entries if is_present(history.tournament, entry, number)]
    require_enough(history.tournament, len(present))
    return present


def _rounds_left(history: History, number: int) -> int:
    return (history.tournament.total_rounds or number) - number + 1

"""Checking a whole round that the organiser gives, and making a plan of it."""

from collections import Counter, defaultdict

from django.utils.translation import gettext as _

from common.errors import Invalid
from tournaments.formats.plan import GivenPairings, PlannedPairing, RoundPlan
from tournaments.history.loading import History


def as_given(history: History, number: int, given: GivenPairings) -> RoundPlan:
    """The plan of a round outside any bracket."""
    if not any(ew for _ns, ew in given):
        raise Invalid("pairings", _("Give at least one table."))
    stage = history.tournament.stage_before_bracket
    return RoundPlan(
        number,
        [PlannedPairing(ns, ew, stage) for ns, ew in given if ew],
        [pk for ns, ew in given if not ew for pk in ns],
    )


def rearranged(plan: RoundPlan, given: GivenPairings) -> RoundPlan:
    """The slots of a bracket's round, with the entries placed as given.

    Each entry takes its feeder along. So does the empty side of each bye, which a correction may
    yet fill.
    """
    stage_of = {pk: p.stage for p in plan.pairings for pk in p.ns + p.ew}
    feeder_of = {}
    vacant = defaultdict(list)
    for pairing in plan.pairings:
        for side, source in zip((pairing.ns, pairing.ew), pairing.feeders, strict=True):
            if side:
                feeder_of[side] = source
            elif pairing.is_bye:
                vacant[pairing.stage].append(source)
    wrong = Invalid(
        "pairings",
        _("Give every entry of this round of the bracket, and as many byes as it has now."),
    )
    if _named(given) != stage_of.keys():
        raise wrong
    if any(ew and stage_of[ns[0]] != stage_of[ew[0]] for ns, ew in given):
        raise Invalid("pairings", _("Entries of different brackets cannot meet."))
    left, pairings = list(given), []
    for old in plan.pairings:
        if not old.ns and not old.ew:
            pairings.append(old)
            continue
        pair = next((pair for pair in left if stage_of[pair[0][0]] == old.stage), None)
        if pair is None:
            raise wrong
        is_bye = not pair[1]
        if is_bye and not vacant[old.stage]:
            raise wrong
        left.remove(pair)
        feeders = [feeder_of[side] if side else vacant[old.stage].pop(0) for side in pair]
        pairings.append(PlannedPairing(*pair, old.stage, old.slot, feeders, is_bye=is_bye))
    if left:
        raise wrong
    return RoundPlan(plan.number, pairings)


def refuse_withdrawn(history: History, given: GivenPairings) -> None:
    _refuse(
        history,
        _named(given) & history.withdrawn,
        _("%(entry)s has withdrawn. Bring it back first."),
    )


def require_whole_draw(history: History, given: GivenPairings) -> None:
    """Raise `Invalid` unless the round holds everyone in the draw, each within its own pool."""
    named, drawn = _named(given), history.in_the_draw
    _refuse(history, named - drawn, _("%(entry)s is not in the draw."))
    _refuse(history, drawn - named - history.withdrawn, _("%(entry)s is missing."))
    for ns, ew in given:
        if ew and history.entries[ns[0]].pool != history.entries[ew[0]].pool:
            raise Invalid("pairings", _("Entries of different pools cannot meet."))


def check_sides(history: History, given: GivenPairings) -> None:
    """Raise `Invalid` unless each side has the right size, and no entry is unknown or repeated."""
    size = history.tournament.entries_per_side
    for row, (ns, ew) in enumerate(given, 1):
        is_table, is_bye = len(ns) == len(ew) == size, len(ns) == 1 and not ew
        if not (is_table or is_bye):
            if history.tournament.rules.players_enter_alone:
                message = _("Pairing %(row)d: give two players a side, or one who sits out.")
            else:
                message = _("Pairing %(row)d: give two entries, or one for a bye.")
            raise Invalid("pairings", message % {"row": row})
        if unknown := [pk for pk in ns + ew if pk not in history.entries]:
            message = _("Pairing %(row)d: this tournament has no entry %(id)d.")
            raise Invalid("pairings", message % {"row": row, "id": unknown[0]})
    counts = Counter(pk for ns, ew in given for pk in ns + ew)
    _refuse(history, {pk for pk, n in counts.items() if n > 1}, _("%(entry)s is given twice."))


def _refuse(history: History, entries: set[int], message: str) -> None:
    if entries:
        raise Invalid("pairings", message % {"entry": history.entries[min(entries)]})


def _named(given: GivenPairings) -> set[int]:
    return {pk for ns, ew in given for pk in ns + ew}

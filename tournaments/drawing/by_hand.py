"""A whole round as the organiser gives it."""

from collections import Counter

from django.utils.translation import gettext as _

from common.errors import Invalid
from tournaments.drawing.in_bracket import plan_bracket, rearranged
from tournaments.drawing.plan import GivenPairings, PlannedPairing, RoundPlan
from tournaments.history.loading import History
from tournaments.models import Pairing


def plan_by_hand(history: History, number: int, given: GivenPairings) -> RoundPlan:
    """In a Swiss or mêlée, an entry that is left out is absent from the round."""
    tournament = history.tournament
    _check_entries(history, given)
    if tournament.is_bracket_round(number):
        return rearranged(plan_bracket(history, number), given)
    if not any(ew for _ns, ew in given):
        raise Invalid("pairings", _("Give at least one table."))
    named = {pk for ns, ew in given for pk in ns + ew}
    if tournament.is_paired_by_score:
        _refuse(history, named & history.withdrawn, _("%(entry)s has withdrawn."))
    else:
        drawn = {pk for members in history.groups.values() for pk in members}
        _refuse(history, named - drawn, _("%(entry)s is not in the draw."))
        _refuse(history, drawn - named - history.withdrawn, _("%(entry)s is missing."))
        if any(
            ew and history.entries[ns[0]].pool != history.entries[ew[0]].pool for ns, ew in given
        ):
            raise Invalid("pairings", _("Entries of different pools cannot meet."))
    stage = Pairing.Stage.POOL if tournament.pool_rounds else Pairing.Stage.MAIN
    return RoundPlan(
        number,
        [PlannedPairing(ns, ew, stage) for ns, ew in given if ew],
        [pk for ns, ew in given if not ew for pk in ns],
    )


def _check_entries(history: History, given: GivenPairings) -> None:
    size = history.tournament.entries_per_side
    for row, (ns, ew) in enumerate(given, 1):
        if not (len(ns) == len(ew) == size or (len(ns) == 1 and not ew)):
            if history.tournament.is_melee:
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

"""Planning a tournament's next round, whatever its format."""

from django.utils.translation import gettext as _

from common.errors import Conflict
from tournaments.formats.by_hand import check_sides
from tournaments.formats.field import count_here, settle_field
from tournaments.formats.plan import GivenPairings, RoundPlan
from tournaments.history.loading import History
from tournaments.refusals import finished_refusal


def plan_next_round(
    history: History, given: GivenPairings | None, accept_rematches: bool
) -> RoundPlan:
    """The next round, drawn or as `given`. What it settles is set on the history's objects."""
    tournament, number = history.tournament, history.last_round + 1
    if tournament.is_finished:
        raise finished_refusal(tournament)
    tournament.rules.check_next_round(history)
    if number == 1:
        settle_field(history)
        if not accept_rematches and (warning := too_many_rounds(history)):
            raise Conflict(warning, "rematch")
    tournament.rules.prepare_round(history, number)

    if given is not None:
        check_sides(history, given)
        return tournament.rules.plan_by_hand(history, number, given)
    plan = tournament.rules.plan_round(history, number)
    if plan.rematches and not accept_rematches:
        names = [f"{history.entries[a]} – {history.entries[b]}" for a, b in plan.rematches]
        message = _("No pairing of this round avoids a rematch: %(pairs)s. Accept it to go on.")
        raise Conflict(message % {"pairs": "; ".join(names)}, "rematch")
    return plan


def too_many_rounds(history: History) -> str | None:
    """The warning that is due before round 1 where there are more rounds than opponents."""
    tournament, size = history.tournament, count_here(history)
    return tournament.rules.rounds_warning(tournament, size) if size >= 2 else None

from django.utils.translation import gettext as _

from common.errors import Conflict
from tournaments.drawing.all_play_all import plan_all_play_all
from tournaments.drawing.by_hand import plan_by_hand
from tournaments.drawing.by_score import plan_melee, plan_swiss
from tournaments.drawing.field import is_here, qualify, settle_field
from tournaments.drawing.in_bracket import plan_bracket
from tournaments.drawing.plan import GivenPairings, RoundPlan
from tournaments.history.loading import History
from tournaments.history.progress import name_tables
from tournaments.models import Tournament
from tournaments.pairing.rounds import most_swiss_rounds


def plan_next_round(
    history: History, given: GivenPairings | None, accept_rematches: bool
) -> RoundPlan:
    tournament, number = history.tournament, history.last_round + 1
    if tournament.is_finished:
        raise Conflict(_("This tournament is finished."), "finished")
    if history.awaited:
        message = _("Results are missing or unconfirmed: %(tables)s.")
        raise Conflict(message % {"tables": name_tables(history.awaited)}, "awaited")
    if number == 1:
        settle_field(history)
        if not accept_rematches and (warning := too_many_rounds(history)):
            raise Conflict(warning, "rematch")
    if tournament.is_bracket_round(number) and not tournament.bracket_size:
        qualify(history)

    if given is not None:
        return plan_by_hand(history, number, given)
    plan = _draw(history, number)
    if plan.rematches and not accept_rematches:
        names = [f"{history.entries[a]} – {history.entries[b]}" for a, b in plan.rematches]
        message = _("No pairing of this round avoids a rematch: %(pairs)s. Accept it to go on.")
        raise Conflict(message % {"pairs": "; ".join(names)}, "rematch")
    return plan


def too_many_rounds(history: History) -> str | None:
    """The warning that is due before round 1 where there are more rounds than opponents."""
    tournament = history.tournament
    size = sum(is_here(tournament, entry) for entry in history.entries.values())
    asked, most = tournament.planned_rounds or 0, most_swiss_rounds(size)
    if size < 2 or asked <= most:
        return None
    if tournament.format == Tournament.Format.ROUND_ROBIN and asked % most:
        return _(
            "A round robin of %(size)d entries takes %(most)d rounds: in %(asked)d, some would "
            "meet more often than others. Change the rounds, or accept the rematches."
        ) % {"size": size, "asked": asked, "most": most}
    if tournament.format != Tournament.Format.SWISS:
        return None
    return _(
        "%(size)d entries cannot play %(asked)d Swiss rounds without rematches: the most is "
        "%(most)d. Choose fewer rounds or a round robin, or accept the rematches."
    ) % {"size": size, "asked": asked, "most": most}


def _draw(history: History, number: int) -> RoundPlan:
    tournament = history.tournament
    if tournament.is_bracket_round(number):
        return plan_bracket(history, number)
    if tournament.is_melee:
        return plan_melee(history, number)
    if tournament.is_paired_by_score:
        return plan_swiss(history, number)
    return plan_all_play_all(history, number)

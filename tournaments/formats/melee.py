"""A mêlée: players enter alone, and get a new partner each round."""

from django.utils.translation import gettext_lazy

from tournaments.formats.afresh import DrawnAfresh, present_in, rounds_left
from tournaments.formats.plan import PlannedPairing, RoundPlan, Shape
from tournaments.history.loading import History
from tournaments.models import Tournament
from tournaments.pairing.melee import MeleeDraw, default_melee_rounds, pair_melee
from tournaments.ranking.tiebreaks import DIFFERENCES


class Melee(DrawnAfresh):
    summary = gettext_lazy("Players enter alone and get a new partner each round.")
    players_enter_alone = True
    entry_headings = (gettext_lazy("Player"),)
    words = DrawnAfresh.words._replace(
        bye=gettext_lazy("Sits out"),
        byes=gettext_lazy("Sitting out:"),
        own_bye=gettext_lazy("You sit this round out."),
    )
    # The others need one opponent a round, and a player here has two.
    usual_tiebreaks = DIFFERENCES
    allowed_tiebreaks = DIFFERENCES

    def shape(self, tournament: Tournament, size: int) -> Shape:
        return Shape(tournament.planned_rounds or default_melee_rounds(size))

    def plan_round(self, history: History, number: int) -> RoundPlan:
        earlier = [_draw_of(history, past) for past in range(1, number)]
        left = rounds_left(history, number)
        draw = pair_melee(present_in(history, number), earlier, left, history.tournament.seed)
        pairings = [PlannedPairing(ns, ew) for ns, ew in draw.tables]
        return RoundPlan(number, pairings, list(draw.sitting_out))


def _draw_of(history: History, number: int) -> MeleeDraw:
    tables = tuple(((p.ns[0], p.ns[1]), (p.ew[0], p.ew[1])) for p in history.pairings_of(number))
    alone = [pk for p in history.pairings_of(number) for pk in history.without_partner(p)]
    return MeleeDraw(tables, (*history.byes_of(number), *alone))

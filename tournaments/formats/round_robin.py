"""A round robin: every entry meets every other, once or twice."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import ClassVar

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tournaments.formats.all_play_all import plan_all_play_all, refuse_rematches
from tournaments.formats.base import Format
from tournaments.formats.plan import PlannedPairing, RoundPlan, Shape
from tournaments.history.loading import History
from tournaments.models import Tournament
from tournaments.pairing.berger import round_robin_rounds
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
        return rows + [replace(row, rank=len(rows) + 1) for row in absent]

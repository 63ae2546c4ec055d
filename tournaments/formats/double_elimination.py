"""A double elimination: an entry is out at its second defeat."""

from collections.abc import Mapping, Sequence

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tournaments.formats.bracket import BracketFormat
from tournaments.history.loading import History
from tournaments.models import Tournament
from tournaments.pairing import double_elimination
from tournaments.pairing.knockout import Meeting, Slot, Source
from tournaments.registry import Stage


class DoubleElimination(BracketFormat):
    summary = gettext_lazy("A knockout with a second chance: a team is out when it loses twice.")

    def bracket_rounds(self, size: int) -> int:
        return double_elimination.double_elimination_rounds(size)

    def count_pairings(self, tournament: Tournament, size: int, rounds: int) -> int:
        return 2 * size - 1

    def slots(
        self, tournament: Tournament, drawn: Mapping[str, tuple[Source, Source]]
    ) -> Sequence[Slot]:
        return double_elimination.double_bracket(tournament.bracket_size, drawn)

    def meetings(self, history: History) -> dict[str, Meeting]:
        every = super().meetings(history)
        return double_elimination.without_needless_final(every) if every else {}

    def places(self, seeded: Sequence[int], meetings: Mapping[str, Meeting]) -> dict[int, int]:
        return double_elimination.places(seeded, meetings)

    def column_title(self, stage: str, column: int, columns: int, slots: int) -> str:
        if stage == Stage.GRAND_FINAL:
            if columns == 1:
                return ""
            return _("First match") if column == 1 else _("Deciding match")
        if column == columns:
            return _("Final")
        # The losers' bracket starts in the tournament's second round.
        number = column + 1 if stage == Stage.LOSERS else column
        return _("Round %(round)d") % {"round": number}

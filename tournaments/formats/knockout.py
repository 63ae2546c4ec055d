"""A knockout: one defeat and an entry is out."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tournaments.formats.bracket import BracketFormat
from tournaments.models import Tournament
from tournaments.pairing import knockout
from tournaments.pairing.knockout import Slot, Source, bracket, knockout_rounds
from tournaments.registry import Stage


class Knockout(BracketFormat):
    summary = gettext_lazy("Winners go on and losers are out, down to a final.")
    options: ClassVar[tuple[str, ...]] = ("third_place", "consolation")

    def bracket_rounds(self, size: int) -> int:
        return knockout_rounds(size)

    def count_pairings(self, tournament: Tournament, size: int, rounds: int) -> int:
        return size * 3 // 2 if tournament.consolation else size

    def slots(
        self, tournament: Tournament, drawn: Mapping[str, tuple[Source, Source]]
    ) -> Sequence[Slot]:
        size = tournament.bracket_size
        return bracket(size, tournament.third_place, tournament.consolation, drawn)

    def places(
        self, seeded: Sequence[int], meetings: Mapping[str, knockout.Meeting]
    ) -> dict[int, int]:
        return knockout.places(seeded, meetings)

    def column_title(self, stage: str, column: int, columns: int, slots: int) -> str:
        if stage == Stage.THIRD_PLACE:
            return ""
        names = {1: _("Final"), 2: _("Semi-finals"), 4: _("Quarter-finals")}
        return names.get(slots) or _("Last %(count)d") % {"count": 2 * slots}

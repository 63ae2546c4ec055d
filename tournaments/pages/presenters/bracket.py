from dataclasses import dataclass
from itertools import groupby

from django.utils.translation import gettext as _

from tournaments.history.knockout import meetings
from tournaments.history.loading import History
from tournaments.models import Pairing
from tournaments.pages.presenters.names import Shown
from tournaments.pages.presenters.rounds import table_row
from tournaments.pairing.knockout import Meeting, Vacancy


@dataclass(frozen=True)
class Seat:
    """With no entry it is a bye if `is_empty`, and else still to be decided."""

    entry: Shown | None
    seeding: int | None
    is_empty: bool
    won: bool
    score: int | None


@dataclass(frozen=True)
class Box:
    seats: list[Seat]
    table: int | None
    note: str
    url: str


@dataclass(frozen=True)
class Column:
    title: str
    boxes: list[Box]


@dataclass(frozen=True)
class Bracket:
    title: str
    columns: list[Column]


def brackets(history: History, shown: dict[int, Shown]) -> list[Bracket]:
    """The main draw, then the third-place match and the consolation where there are any."""
    stored = {pairing.slot: pairing for pairing in history.pairings if pairing.slot}
    every = meetings(history).values()

    def box(meeting: Meeting) -> Box:
        pairing = stored.get(meeting.slot.key)
        row = table_row(history, shown, pairing) if pairing and pairing.has_both_sides else None
        seats = [
            Seat(
                shown[side] if isinstance(side, int) else None,
                history.entries[side].bracket_seeding if isinstance(side, int) else None,
                side is Vacancy.NOBODY,
                isinstance(side, int) and side == meeting.winner,
                row.score[at] if row and row.score else None,
            )
            for at, side in enumerate(meeting.sides)
        ]
        return Box(seats, row.table, row.note, row.url) if row else Box(seats, None, "", "")

    drawn = []
    for stage in Pairing.Stage:
        own = [meeting for meeting in every if meeting.slot.stage.value == stage.value]
        rounds = [list(group) for _round, group in groupby(own, lambda m: m.slot.round)]
        columns = [
            Column(_round_title(stage, len(group)), [box(meeting) for meeting in group])
            for group in rounds
        ]
        if columns:
            drawn.append(Bracket(str(stage.label), columns))
    return drawn


def _round_title(stage: str, slots: int) -> str:
    if stage == Pairing.Stage.THIRD_PLACE:
        return ""
    names = {1: _("Final"), 2: _("Semi-finals"), 4: _("Quarter-finals")}
    return names.get(slots) or _("Last %(count)d") % {"count": 2 * slots}

"""A tournament's rounds, as one entry's private page shows them."""

from dataclasses import dataclass

from clubs.privacy import Names
from tournaments.history.loading import History
from tournaments.models import Entry, Place
from tournaments.pages.scoring.tables import Table, Told, side_name, tables_of


@dataclass(frozen=True)
class OwnRound:
    """One of an entry's rounds, as its private page shows it.

    With no table, the entry has a bye, is absent, or waits for a bracket's other side.
    """

    number: int
    is_current: bool
    table: Table | None = None
    side: str = ""
    partner: str = ""
    idle: str = ""

    @property
    def opponents(self) -> str:
        assert self.table
        return self.table.ew if self.side == "NS" else self.table.ns

    @property
    def ours(self) -> Told | None:
        assert self.table
        return next((told for told in self.table.reports if told.side == self.side), None)

    @property
    def theirs(self) -> Told | None:
        assert self.table
        return next((told for told in self.table.reports if told.side != self.side), None)

    @property
    def has_bye(self) -> bool:
        return self.idle == Place.State.BYE


def own_rounds(history: History, entry: Entry, names: Names) -> list[OwnRound]:
    """An entry's rounds, latest first. An earlier one whose result was cleared is current again."""
    pairings = {p.round: p for p in history.pairings if entry.pk in p.entries}
    tables = {table.round: table for table in tables_of(history, pairings.values(), names)}
    idle = {one.round: one.state for one in history.idle if one.entry == entry.pk}
    last, is_over = history.last_round, history.tournament.is_finished
    rounds = []
    for number in sorted(pairings.keys() | idle.keys(), reverse=True):
        if table := tables.get(number):
            pairing = pairings[number]
            side, own = ("NS", pairing.ns) if entry.pk in pairing.ns else ("EW", pairing.ew)
            partner = side_name((history.entries[pk] for pk in own if pk != entry.pk), names)
            is_current = not is_over and (number == last or not table.result)
            rounds.append(OwnRound(number, is_current, table, side, partner))
        else:
            rounds.append(
                OwnRound(number, not is_over and number == last, idle=idle.get(number, ""))
            )
    return rounds

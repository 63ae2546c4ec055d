"""What the desk adds to a tournament: places, fees, prizes and the table of clubs."""

from collections.abc import Sequence
from functools import cached_property

from tournaments.caching import shared_history
from tournaments.desk import actions
from tournaments.desk.prizes import AffiliationRow, PrizeLine, affiliation_standings, prize_list
from tournaments.desk.queries import Takings, takings_of, turn_in_line
from tournaments.features import Feature
from tournaments.formats.columns import figure
from tournaments.history.loading import History
from tournaments.models import Entry, Tournament


class DeskFeature(Feature):
    slots = "tournaments/desk/slots.html"

    @staticmethod
    def applies_to(tournament: Tournament) -> bool:
        return True

    def after_change(self, before: Tournament) -> None:
        # Entries may have waited since a capacity was lifted during play.
        if self.tournament.capacity or before.capacity or not before.is_open:
            actions.fill_places(self.tournament)

    def before_entering(self, entries: Sequence[Entry]) -> None:
        actions.line_up(self.tournament, entries)

    # What its slots show.

    @cached_property
    def _history(self) -> History:
        history: History = self.page.get("history") or shared_history(self.tournament.pk)
        return history

    def places_left(self) -> int | None:
        """None if there is no capacity, or once play has begun."""
        if not (self.tournament.capacity and self.tournament.is_open):
            return None
        taken = len(self._history.entries) - len(self._history.withdrawn)
        return max(0, self.tournament.capacity - taken)

    def waiting(self) -> int:
        return sum(not entry.withdrawn for entry in self._history.waiting.values())

    def turn(self) -> int | None:
        return turn_in_line(self.page["entry"])

    def takings(self) -> Takings:
        return takings_of(self.tournament, (entry for entry, _players in self.page["rows"]))

    @cached_property
    def prizes(self) -> list[PrizeLine]:
        return prize_list(self._history, self.page["shown"])

    @cached_property
    def clubs(self) -> list[tuple[AffiliationRow, str, list[str]]]:
        """Each club, with its total as text and the names of the entries that count."""
        return [
            (club, figure(club.total), [self.page["shown"][pk].name for pk in club.counted])
            for club in affiliation_standings(self._history)
        ]

"""What the desk adds to a tournament: places, fees, prizes and the table of clubs."""

from collections.abc import Sequence
from functools import cached_property

from tournaments.caching import shared_history
from tournaments.desk import actions
from tournaments.desk.prizes import ClubLine, PrizeLine, club_table, prize_list
from tournaments.desk.queries import Places, Takings, places_of, takings_of, turn_in_line
from tournaments.features import Feature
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
    def places(self) -> Places | None:
        if not (self.tournament.capacity and self.tournament.is_open):
            return None
        return places_of(self.page.get("history") or shared_history(self.tournament.pk))

    def turn(self) -> int | None:
        return turn_in_line(self.page["entry"])

    def takings(self) -> Takings:
        return takings_of(self.tournament, (entry for entry, _players in self.page["rows"]))

    def prizes(self) -> list[PrizeLine]:
        return prize_list(self.page["history"], self.page["shown"])

    def clubs(self) -> list[ClubLine]:
        return club_table(self.page["history"], self.page["shown"])

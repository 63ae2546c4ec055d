"""What the formats share whose rounds are drawn among whoever is there."""

from abc import ABC
from collections.abc import Sequence

from django.utils.translation import gettext_lazy

from tournaments.formats import by_hand
from tournaments.formats.base import Format, Words
from tournaments.formats.field import (
    check_size,
    is_present,
    next_seeding,
    require_enough,
    without_a_table,
)
from tournaments.formats.plan import GivenPairings, RoundPlan
from tournaments.history.loading import History
from tournaments.models import Entry, Tournament


class DrawnAfresh(Format, ABC):
    options = ("planned_rounds",)
    entry_options = ("skips", "starting_score")
    words = Words(
        latecomers=gettext_lazy("Latecomers can still join after round 1 is paired."),
        skipping=gettext_lazy("It is not paired in these rounds."),
        more_rounds=gettext_lazy("Play more rounds"),
        no_table=gettext_lazy("Your table will appear here when the next round is paired."),
    )

    def drawn(self, history: History) -> set[int]:
        """Everybody, since those who are not here yet may still play."""
        return set(history.entries)

    def holds_place(self, entry: Entry) -> bool:
        return False

    def free_to_pair(self, history: History) -> set[int]:
        return history.entries.keys() - history.withdrawn

    def spare(self, history: History) -> list[Entry]:
        return without_a_table(history)

    def make_room(self, tournament: Tournament, new: Sequence[Entry]) -> None:
        """Keep within the limit on matches, and seed them last. They play from the next round."""
        check_size(tournament, tournament.entries.count() + len(new), tournament.total_rounds or 0)
        placed = [entry for entry in new if not entry.waiting]
        for seeding, entry in enumerate(placed, next_seeding(tournament)):
            entry.seeding = seeding

    def plan_by_hand(self, history: History, number: int, given: GivenPairings) -> RoundPlan:
        """Plan a round as the organiser gives it. An entry that is left out is absent from it."""
        by_hand.refuse_withdrawn(history, given)
        return by_hand.as_given(history, number, given)

    def forfeits(self, entry: Entry, number: int) -> bool:
        # An entry that asked to skip the round has a seat only if the organiser gave it one.
        return entry.withdrawn


def present_in(history: History, number: int) -> list[int]:
    """The entries to pair in round `number`. Raises `Conflict` if they cannot fill a table."""
    entries = history.entries.values()
    present = [entry.pk for entry in entries if is_present(history.tournament, entry, number)]
    require_enough(history.tournament, len(present))
    return present


def rounds_left(history: History, number: int) -> int:
    """How many rounds are still to pair, round `number` included."""
    return (history.tournament.total_rounds or number) - number + 1

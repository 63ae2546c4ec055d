"""What the formats share whose rounds are drawn among whoever is there."""

from abc import ABC

from tournaments.formats import by_hand
from tournaments.formats.base import Format
from tournaments.formats.field import is_present, require_enough
from tournaments.formats.plan import GivenPairings, RoundPlan
from tournaments.history.loading import History
from tournaments.models import Entry


class DrawnAfresh(Format, ABC):
    options = ("planned_rounds",)
    is_drawn_afresh = True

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

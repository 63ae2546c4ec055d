"""How full a tournament is, and an entry's turn and number."""

from dataclasses import dataclass

from tournaments.history.loading import History
from tournaments.models import Entry


@dataclass(frozen=True)
class Places:
    """How full a tournament is. `left` is None where there is no capacity."""

    left: int | None
    waiting: list[Entry]


def places_of(history: History) -> Places:
    capacity, taken = history.tournament.capacity, len(history.entries) - len(history.withdrawn)
    waiting = [entry for _pk, entry in sorted(history.waiting.items()) if not entry.withdrawn]
    return Places(None if capacity is None else max(0, capacity - taken), waiting)


def turn_in_line(entry: Entry) -> int | None:
    """1 for the first on the waiting list, and None for an entry that is not on it."""
    if not entry.waiting or entry.withdrawn:
        return None
    line = Entry.objects.filter(tournament=entry.tournament_id).on_the_waiting_list()
    return line.filter(pk__lte=entry.pk).count()

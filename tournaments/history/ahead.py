"""Reading a history before its tournament is locked, since that is most of an action's time."""

from collections.abc import Callable
from contextlib import suppress

from tournaments.history.loading import Deleted, History
from tournaments.models import Tournament


def read_ahead(tournament: Tournament) -> Callable[[], History]:
    """Read a history before the lock is taken, and return a function that gives it.

    Call that function under the lock, before any write. It gives the history as it was read, or
    reads it again if the tournament has changed since.
    """
    early = None
    with suppress(Deleted):
        early = History.of(tournament)

    def current() -> History:
        stored = Tournament.objects.filter(pk=tournament.pk)
        if early and stored.filter(revision=early.tournament.revision).exists():
            return early
        return History.of(tournament)

    return current

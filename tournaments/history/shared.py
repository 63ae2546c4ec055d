"""One reading of a tournament for all the pages that show the same revision of it."""

from common.topics import BuiltOnce
from tournaments.caching import TOURNAMENTS
from tournaments.finding import find_tournament
from tournaments.history.loading import History

# A tournament at the limits has about 105,000 entries, pairings and matches.
_MOST_ROWS = 150_000


def _rows(history: History) -> int:
    return 100 + len(history.entries) + sum(1 + len(each.legs) for each in history.pairings)


_histories: BuiltOnce[History] = BuiltOnce(_MOST_ROWS, _rows)


def shared_history(pk: int) -> History:
    """The tournament's history as it is now. Other requests hold it too: never change it."""

    def read() -> History:
        history = History.of(find_tournament(pk))
        history.worked_out = {}
        return history

    return _histories.get(pk, TOURNAMENTS.stamp(pk), read)[1]

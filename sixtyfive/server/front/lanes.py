"""Shares the threads out, so that no kind of request can take them all.

A request that waits here holds no thread. Reads of one thing, such as a tournament, take two
threads at most. So do all the reads together that have proved costly. Writes have threads of
their own, since on SQLite they may all be waiting for one lock.
"""

import re
from asyncio import Semaphore
from weakref import WeakValueDictionary

from cachetools import TTLCache

_READS = 5
_COSTLY_READS = 2
_WRITES = 6
_HEALTH_CHECKS = 2
_READS_OF_ONE_THING = 2
THREADS = _READS + _COSTLY_READS + _WRITES + _HEALTH_CHECKS

_COSTLY_SECONDS = 0.25
_REMEMBERED_SECONDS = 120
_THING = re.compile(r"(?:/api/v1)?(/[\w/-]*?)/0*(\d+)/")
_NUMBER = re.compile(r"\d+")


class Lanes:
    def __init__(self) -> None:
        self.writes = Semaphore(_WRITES)
        self._reads = Semaphore(_READS)
        self._costly_reads = Semaphore(_COSTLY_READS)
        self._health = Semaphore(_HEALTH_CHECKS)
        self._gates: WeakValueDictionary[tuple[str, bool], Semaphore] = WeakValueDictionary()
        self._costly: TTLCache[str, bool] = TTLCache(2000, _REMEMBERED_SECONDS)

    def gate(self, path: str, is_known: bool) -> Semaphore:
        """The semaphore that limits the reads of one thing, such as a tournament.

        Those who are logged in have their own, so they do not queue behind visitors.
        """
        key = (_thing(path), is_known)
        return self._gates.get(key) or self._gates.setdefault(key, Semaphore(_READS_OF_ONE_THING))

    def for_reading(self, path: str) -> Semaphore:
        if path == "/healthz":
            return self._health
        return self._costly_reads if self._costly.get(_page(path)) else self._reads

    def note_cost(self, path: str, seconds: float) -> None:
        """Note how costly a request was.

        A cheap answer does not clear a page's name, since it may have come from a cache.
        """
        if seconds > _COSTLY_SECONDS:
            self._costly[_page(path)] = True


def _thing(path: str) -> str:
    """What a path is about, such as `/tournaments/7` for each page and route of that tournament."""
    found = _THING.match(path[:200])
    return f"{found[1]}/{found[2]}" if found else path[:200]


def _page(path: str) -> str:
    """The kind of page at a path. All the entries' pages of one tournament are one kind."""
    return f"{_thing(path)} {_NUMBER.sub('', path[:200])}"

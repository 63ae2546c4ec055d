"""Reads whether anything has been saved, and the stamps of the rows that streams follow."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from django.db import connections

from common.queries_made import database_stamp
from common.topics import Key, Stamp, Topic

log = logging.getLogger(__name__)

# How soon another process's change is heard of: at a table, and where events have a pause anyway.
EVERY = 0.05
_EVERY_WITH_A_PAUSE = 0.25

Row = tuple[Topic, Key]


DATABASE: Row = (Topic(lambda _ids: [(0, *database_stamp())], pause=1), 0)


@dataclass
class Reading:
    """One round of queries. It answers everyone who asked before it began."""

    rows: set[Row] = field(default_factory=set)
    began_at: float = 0
    stamps: dict[Row, Stamp] = field(default_factory=dict)
    # The stamp of the whole database, or None if it did not answer.
    database: Stamp | None = None
    done: asyncio.Event = field(default_factory=asyncio.Event)


@dataclass
class Channel:
    """A followed row: its latest stamp, which is None once it is gone, and who waits for news."""

    stamp: Stamp | None
    listeners: set[asyncio.Event] = field(default_factory=set)

    def wake(self) -> None:
        for listener in self.listeners:
            listener.set()


class Watcher:
    def __init__(self) -> None:
        self.channels: dict[Row, Channel] = {}
        self.latest, self._next = Reading(), Reading()
        self._asked = asyncio.Event()
        self._thread = ThreadPoolExecutor(1, "watcher")

    async def read(self) -> None:
        """Return once `latest` is a reading that began after this call."""
        self.ask()
        await self._next.done.wait()

    def ask(self) -> None:
        """Have a reading begin soon, without waiting for it."""
        self._asked.set()

    def look_now(self) -> None:
        """Read the followed rows without waiting for the next round: something was just saved."""
        if self.channels:
            self.ask()

    @contextmanager
    def following(self, row: Row, stamp: Stamp, listener: asyncio.Event) -> Iterator[Channel]:
        channel = self.channels.setdefault(row, Channel(stamp))
        channel.listeners.add(listener)
        try:
            yield channel
        finally:
            channel.listeners.remove(listener)
            if not channel.listeners:
                del self.channels[row]

    async def run(self) -> None:
        loop, was_failing = asyncio.get_running_loop(), False
        while True:
            is_pressed = any(not topic.pause for topic, _pk in self.channels)
            every = EVERY if is_pressed else _EVERY_WITH_A_PAUSE
            timer = loop.call_later(every, self._asked.set) if self.channels else None
            await self._asked.wait()
            self._asked.clear()
            if timer:
                timer.cancel()
            reading, self._next = self._next, Reading()
            reading.rows.update(self.channels)
            reading.began_at = time.perf_counter()
            try:
                await loop.run_in_executor(self._thread, _fill, reading, self.latest)
            except Exception as error:
                if not was_failing:
                    log.warning("Live pages cannot be kept current for now: %s", error)
                was_failing = True
            else:
                was_failing = False
                self._tell(reading)
            self.latest = reading
            reading.done.set()

    def close(self) -> None:
        self._thread.submit(connections.close_all)
        self._thread.shutdown()

    def _tell(self, reading: Reading) -> None:
        for row in reading.rows & self.channels.keys():
            channel, stamp = self.channels[row], reading.stamps.get(row)
            if channel.stamp != stamp:
                channel.stamp = stamp
                channel.wake()


def _fill(reading: Reading, last: Reading) -> None:
    try:
        database = DATABASE[0].stamp(DATABASE[1])
        if database == last.database and reading.rows <= last.rows:
            reading.stamps = {row: last.stamps[row] for row in reading.rows & last.stamps.keys()}
        else:
            reading.stamps = _stamps(reading.rows)
    except Exception:
        with suppress(Exception):
            connections.close_all()
        raise
    reading.database = database


def _stamps(rows: set[Row]) -> dict[Row, Stamp]:
    ids = defaultdict(list)
    for topic, pk in rows:
        ids[topic].append(pk)
    return {(topic, row[0]): tuple(row[1:]) for topic in ids for row in topic.read(ids[topic])}

"""Reads the stamps of the rows that streams follow and that cached answers depend on."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from django.db import connections

from common.topics import Key, Stamp, Topic

log = logging.getLogger(__name__)

# How often followed rows are read, which is how soon another process's change is heard of.
EVERY = 0.05

Row = tuple[Topic, Key]


@dataclass
class Reading:
    """One round of queries. It answers everyone who asked before it began."""

    rows: set[Row] = field(default_factory=set)
    began_at: float = 0
    stamps: dict[Row, Stamp] = field(default_factory=dict)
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
        self._next = Reading()
        self._asked = asyncio.Event()
        self._thread = ThreadPoolExecutor(1, "watcher")

    async def read(self, row: Row) -> Reading:
        """A reading of `row` that begins after this call."""
        reading = self._next
        reading.rows.add(row)
        self._asked.set()
        await reading.done.wait()
        return reading

    def look_now(self) -> None:
        """Read the followed rows without waiting for the next round: something was just saved."""
        if self.channels:
            self._asked.set()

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
            timer = loop.call_later(EVERY, self._asked.set) if self.channels else None
            await self._asked.wait()
            self._asked.clear()
            if timer:
                timer.cancel()
            reading, self._next = self._next, Reading()
            reading.rows.update(self.channels)
            reading.began_at = time.perf_counter()
            try:
                reading.stamps = await loop.run_in_executor(self._thread, _stamps, reading.rows)
            except Exception as error:
                if not was_failing:
                    log.warning("Live pages cannot be kept current for now: %s", error)
                was_failing = True
            else:
                was_failing = False
                self._tell(reading)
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


def _stamps(rows: set[Row]) -> dict[Row, Stamp]:
    ids = defaultdict(list)
    for topic, pk in rows:
        ids[topic].append(pk)
    try:
        return {(topic, row[0]): tuple(row[1:]) for topic in ids for row in topic.read(ids[topic])}
    except Exception:
        with suppress(Exception):
            connections.close_all()
        raise

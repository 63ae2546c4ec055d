"""Holds event streams open. An event carries a revision, and nothing of what changed."""

import asyncio
import json

from common.topics import Stamp, Topic, Version
from sixtyfive.server.front.measures import OPEN_STREAMS
from sixtyfive.server.front.messages import (
    Headers,
    Receive,
    Send,
    send_head,
    send_part,
    send_whole,
    until_gone,
)
from sixtyfive.server.front.watcher import Watcher

# A comment now and then keeps a proxy from closing a quiet stream, and finds a vanished client.
_QUIET_SECONDS = 20
_MOST_EVENTS_AT_ONCE = 100


class Streams:
    def __init__(self, watcher: Watcher, limit: int) -> None:
        self.open = 0
        self._watcher, self._limit = watcher, limit
        self._stopping = False

    async def hold(
        self, version: Version, headers: Headers, first: bytes, receive: Receive, send: Send
    ) -> None:
        """Send an event at each change, until the client leaves, the row goes or the site stops."""
        headers = [each for each in headers if each[0] != b"content-length"]
        if self.open >= self._limit:
            # The page goes on polling, and its browser asks again after that long.
            await send_whole(send, 200, headers, b"retry: 30000\n\n")
            return
        topic, pk, start = version
        seen: Stamp | None = start
        news = asyncio.Event()
        gone = asyncio.create_task(until_gone(receive))
        gone.add_done_callback(lambda _task: news.set())
        self.open += 1
        OPEN_STREAMS.inc()
        try:
            await send_head(send, 200, headers)
            await send_part(send, first)
            with self._watcher.following((topic, pk), start, news) as channel:
                # Until then, the channel's stamp may be older than the one that the view read.
                await self._watcher.read((topic, pk))
                while seen is not None and not gone.done() and not self._stopping:
                    news.clear()
                    if channel.stamp != seen:
                        before, seen = seen, channel.stamp
                        await send_part(send, _events(topic, before, seen))
                        await asyncio.sleep(topic.pause)
                        continue
                    await news.wait()
                    if channel.stamp == seen:
                        await send_part(send, b":\n\n")
            await send_part(send, b"", last=True)
        finally:
            self.open -= 1
            OPEN_STREAMS.dec()
            gone.cancel()

    async def keep_alive(self) -> None:
        while True:
            await asyncio.sleep(_QUIET_SECONDS)
            self._wake_all()

    def end_all(self) -> None:
        self._stopping = True
        self._wake_all()

    def _wake_all(self) -> None:
        for channel in self._watcher.channels.values():
            channel.wake()


def _events(topic: Topic, before: Stamp, now: Stamp | None) -> bytes:
    revisions = [now[0] if now else None]
    if now and not topic.pause and now[0] > before[0]:
        revisions = list(range(before[0] + 1, now[0] + 1)[-_MOST_EVENTS_AT_ONCE:])
    return "".join(f"data: {json.dumps({'revision': each})}\n\n" for each in revisions).encode()

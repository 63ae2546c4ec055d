"""The path of a request: the cache, or else a lane and a thread; then an answer or a stream."""

import asyncio
import time
from asyncio import Semaphore
from contextlib import closing
from typing import IO

from django.conf import settings
from django.db import connection

from common.topics import EventStream
from sixtyfive.middleware.guards import most_bytes
from sixtyfive.server.front.bridge import Django, Reply, Spool
from sixtyfive.server.front.cache import Cache, Kept, Prepared, key_of
from sixtyfive.server.front.lanes import THREADS, Lanes
from sixtyfive.server.front.measures import request_seconds
from sixtyfive.server.front.messages import (
    Receive,
    Scope,
    Send,
    believe_proxy,
    read_body,
    read_headers,
    send_head,
    send_part,
    send_whole,
    until_gone,
)
from sixtyfive.server.front.streams import Streams
from sixtyfive.server.front.watcher import Watcher

_READING = ("GET", "HEAD")


class Front:
    """The ASGI application. It must be made inside the event loop that will run it."""

    def __init__(self, most_streams: int) -> None:
        self._django = Django(THREADS)
        self._lanes = Lanes()
        self._watcher = Watcher()
        self._cache = Cache(self._watcher, alone=connection.vendor == "sqlite")
        self._prepared = Prepared()
        self._proxy: str = settings.TRUSTED_PROXY
        self.streams = Streams(self._watcher, most_streams)
        chores = (self._watcher.run(), self.streams.keep_alive())
        self._chores = [asyncio.create_task(chore) for chore in chores]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = read_headers(scope)
        if self._proxy:
            believe_proxy(scope, headers, self._proxy)
        most = most_bytes(scope["path"], scope["query_string"].decode("latin-1"))
        body = await read_body(headers, receive, most)
        if body is None:
            return
        arrived_at = time.perf_counter()
        with body:
            if prepared := self._prepared.find(scope, headers):
                request_seconds("prepared", 200).observe(time.perf_counter() - arrived_at)
                await send_whole(send, 200, *prepared)
                return
            if scope["method"] in _READING:
                answer = await self._read(scope, headers, body)
            else:
                answer = await self._ask_django(scope, body, self._lanes.writes)
                self._prepared.keep(answer)
                self._watcher.look_now()
        seconds = time.perf_counter() - arrived_at
        if isinstance(answer, Kept):
            request_seconds("cached", 200).observe(seconds)
            if answer.is_stream and scope["method"] == "GET":
                await self.streams.hold(answer.version, answer.headers, answer.body, receive, send)
            else:
                await answer.send(headers, send)
        else:
            request_seconds(answer.route, answer.response.status_code).observe(seconds)
            await self._send(answer, receive, send)

    def close(self) -> None:
        for chore in self._chores:
            chore.cancel()
        self._watcher.close()
        self._django.close()

    async def _read(
        self, scope: Scope, headers: dict[bytes, bytes], body: IO[bytes]
    ) -> Kept | Reply:
        key, since = key_of(scope, headers), self._cache.oldest_allowed()
        if key and (kept := await self._cache.current(key, since)):
            return kept
        is_known = not key or settings.SESSION_COOKIE_NAME.encode() in headers.get(b"cookie", b"")
        async with self._lanes.gate(scope["path"], is_known):
            # A request that was ahead at the gate may have fetched the same answer.
            if key and (kept := await self._cache.current(key, since)):
                return kept
            asked_at = time.perf_counter()
            reply = await self._ask_django(scope, body, self._lanes.for_reading(scope["path"]))
            if key and scope["method"] == "GET":
                self._cache.keep(key, reply, asked_at)
            return reply

    async def _ask_django(self, scope: Scope, body: IO[bytes], lane: Semaphore) -> Reply:
        """The reply, as soon as it starts. Its place in the lane is held until its thread ends."""

        def leave_lane(seconds: float) -> None:
            lane.release()
            if scope["method"] in _READING:
                self._lanes.note_cost(scope["path"], seconds)

        await lane.acquire()
        try:
            return await self._django.ask(scope, body, leave_lane)
        finally:
            self._cache.django_has_answered()

    async def _send(self, reply: Reply, receive: Receive, send: Send) -> None:
        response, body = reply.response, reply.body
        if isinstance(body, Spool):
            await send_head(send, response.status_code, reply.headers)
            await _send_spool(body, receive, send)
        elif isinstance(response, EventStream) and body:
            await self.streams.hold(response.version, reply.headers, body, receive, send)
        else:
            await send_whole(send, response.status_code, reply.headers, body)


async def _send_spool(spool: Spool, receive: Receive, send: Send) -> None:
    gone = asyncio.create_task(until_gone(receive))
    try:
        with closing(spool):
            while not gone.done() and (part := await spool.read()):
                await send_part(send, part)
                # Lets the other connections have a turn, and a lost one be noticed.
                await asyncio.sleep(0)
        await send_part(send, b"", last=True)
    finally:
        gone.cancel()

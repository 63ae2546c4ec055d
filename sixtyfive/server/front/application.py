"""The path of a request: its body, then the cache or a thread, then an answer or a stream."""

import asyncio
import time
from contextlib import closing
from urllib.parse import unquote

from django.conf import settings
from django.db import connection

from common.headers import has_etag
from common.topics import EventStream, PageStream
from sixtyfive.middleware.guards import most_bytes
from sixtyfive.server.front.bridge import Django, Reply, Spool
from sixtyfive.server.front.cache import Cache, Prepared
from sixtyfive.server.front.holdings import Holdings
from sixtyfive.server.front.measures import request_seconds
from sixtyfive.server.front.memory import give_back_memory
from sixtyfive.server.front.messages import (
    ClientLeft,
    Receive,
    Request,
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
from sixtyfive.server.front.shares import THREADS, Threads
from sixtyfive.server.front.streams import Streams
from sixtyfive.server.front.watcher import Watcher

# Of all the bodies that are arriving or waiting for a thread. They are in temporary files.
_MOST_BODY_BYTES = 512 * 2**20
_OF_THE_BODY = (b"content-length", b"content-type", b"content-encoding")
_SECONDS_BETWEEN_TIDYING = 10


class Front:
    """The ASGI application. It must be made inside the event loop that will run it."""

    def __init__(self, most_streams: int) -> None:
        self._django = Django(THREADS)
        self._watcher = Watcher()
        self._threads = Threads()
        alone = connection.vendor == "sqlite"
        self._cache = Cache(self._django, self._threads, self._watcher, alone=alone)
        self._prepared = Prepared()
        self._proxy: str = settings.TRUSTED_PROXY
        self._requests = 0
        self.bodies: Holdings[Request] = Holdings(_MOST_BODY_BYTES, Request.turn_away)
        self.streams = Streams(self._watcher, most_streams)
        chores = (self._watcher.run(), self.streams.keep_alive(), self._keep_tidy())
        self._chores = [asyncio.create_task(chore) for chore in chores]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._requests += 1
        request = self._request_of(scope)
        try:
            try:
                if request.has_body:
                    await self._take_in(request, receive)
                reply = await self._answer(request)
            finally:
                self.bodies.release(request.address, request)
            if reply.stream and scope["method"] == "GET":
                await self._stream(request, reply, reply.stream, receive, send)
            else:
                await _send(request, reply, receive, send)
        except ClientLeft:
            # Until uvicorn knows it too, it takes a request with no answer for an error.
            await until_gone(receive)

    def repeat(self, scope: Scope) -> tuple[bytes, bytes] | None:
        """The head and the body of the answer, if the cache can give it at once and whole."""
        arrived_at, request = time.perf_counter(), self._request_of(scope)
        reply = None if request.has_body else self._cache.at_hand(request)
        if not (reply and reply.head and isinstance(reply.body, bytes)) or _has(request, reply):
            return None
        self._requests += 1
        request_seconds("cached", reply.status).observe(time.perf_counter() - arrived_at)
        return reply.head, reply.body

    def close(self) -> None:
        for chore in self._chores:
            chore.cancel()
        self._watcher.close()
        self._threads.close()
        self._django.close()

    def _request_of(self, scope: Scope) -> Request:
        headers = read_headers(scope)
        if self._proxy:
            believe_proxy(scope, headers, self._proxy)
        return Request(scope, headers)

    async def _take_in(self, request: Request, receive: Receive) -> None:
        def hold(size: int) -> None:
            # Only an admin's backup is larger, and it may be larger than the whole allowance.
            self.bodies.hold(request.address, request, min(size, settings.MAX_REQUEST_BYTES))

        scope = request.scope
        most = most_bytes(scope["path"], scope["query_string"].decode("latin-1"))
        request.body = await read_body(request.headers, receive, most, hold)

    async def _answer(self, request: Request) -> Reply:
        arrived_at = time.perf_counter()
        reply, is_repeat = self._prepared.find(request), False
        if reply is None:
            reply, is_repeat = await self._cache.answer(request)
        if not request.is_reading:
            self._prepared.keep(reply)
            self._watcher.look_now()
        route = "cached" if is_repeat else reply.route
        request_seconds(route, reply.status).observe(time.perf_counter() - arrived_at)
        return reply

    async def _stream(
        self, request: Request, reply: Reply, stream: EventStream, receive: Receive, send: Send
    ) -> None:
        async def etag_of_page() -> str | None:
            """The tag of the page that is followed, or None if it is this viewer's own."""
            assert isinstance(stream, PageStream)
            poll = _poll_of(request, stream.page)
            if self._cache.is_own(poll):
                return None
            page, _is_repeat = await self._cache.answer(poll)
            if isinstance(page.body, Spool):
                page.body.close()
            return page.etag if page.basis else None

        look = etag_of_page if isinstance(stream, PageStream) else None
        await self.streams.hold(request.address, stream, reply.headers, look, receive, send)

    async def _keep_tidy(self) -> None:
        """Give memory back whenever the site has become much quieter than it was."""
        busiest = 0
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_TIDYING)
            self._cache.forget_the_old()
            load, self._requests = self._requests + self.streams.held.total, 0
            busiest = max(busiest, load)
            if load + 10 < busiest / 4:
                busiest = load
                await asyncio.to_thread(give_back_memory)


def _poll_of(request: Request, page: str) -> Request:
    """The request by which the same browser would fetch `page`, as live.js does."""
    path, _, query = page.partition("?")
    headers = request.headers | {b"accept": b"*/*", b"x-live": b"1"}
    asked = {"path": unquote(path), "raw_path": path.encode(), "query_string": query.encode()}
    return Request(request.scope | asked | {"headers": headers.items()}, headers)


def _has(request: Request, reply: Reply) -> bool:
    """Whether the client says that it has this answer already."""
    seen = request.headers.get(b"if-none-match")
    return bool(seen and reply.etag and has_etag(seen.decode("latin-1"), reply.etag))


async def _send(request: Request, reply: Reply, receive: Receive, send: Send) -> None:
    if _has(request, reply):
        if isinstance(reply.body, Spool):
            reply.body.close()
        await send_whole(send, 304, [h for h in reply.headers if h[0] not in _OF_THE_BODY], b"")
    elif isinstance(reply.body, Spool):
        await send_head(send, reply.status, reply.headers)
        await _send_spool(reply.body, receive, send)
    else:
        await send_whole(send, reply.status, reply.headers, reply.body)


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

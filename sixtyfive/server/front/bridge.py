"""Runs one request through synchronous Django, in a thread that never waits for the client."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from itertools import chain
from tempfile import TemporaryFile
from typing import IO, Any, cast

from django.core import signals
from django.core.handlers.asgi import ASGIRequest
from django.core.handlers.base import BaseHandler
from django.http import HttpResponseBadRequest, HttpResponseBase

from sixtyfive.server.front.messages import Headers, Scope

log = logging.getLogger(__name__)

_PART = 256 * 1024


class Spool:
    """A long body, kept in a file between the thread that makes it and a client of any speed."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self._file = TemporaryFile()  # noqa: SIM115 (closed by `close`)
        self._lock = threading.Lock()
        self._grown = asyncio.Event()
        self._written = self._read = 0
        self._ended = self._whole = False

    def fill(self, parts: Iterator[bytes]) -> None:
        """Write the parts, from Django's thread. It stops early if the spool is closed."""
        try:
            for part in parts:
                with self._lock:
                    if self._file.closed:
                        return
                    self._file.seek(self._written)
                    self._written += self._file.write(part)
                self._loop.call_soon_threadsafe(self._grown.set)
            self._whole = True
        finally:
            self._ended = True
            self._loop.call_soon_threadsafe(self._grown.set)

    async def read(self) -> bytes:
        """The next part, or nothing at the end. Raises `EOFError` if the body was cut short."""
        while not self._ended and self._read == self._written:
            await self._grown.wait()
            self._grown.clear()
        with self._lock:
            self._file.seek(self._read)
            part = self._file.read(_PART)
        self._read += len(part)
        if not part and not self._whole:
            raise EOFError("The answer was cut short.")
        return part

    def close(self) -> None:
        with self._lock:
            self._file.close()


@dataclass
class Reply:
    response: HttpResponseBase
    headers: Headers
    body: bytes | Spool
    route: str


class Django(BaseHandler):
    def __init__(self, threads: int) -> None:
        self.load_middleware()
        self._loop = asyncio.get_running_loop()
        self._threads = ThreadPoolExecutor(threads, "django")

    def ask(
        self, scope: Scope, body: IO[bytes], on_end: Callable[[float], None]
    ) -> asyncio.Future[Reply]:
        """The reply, as soon as it can start. `on_end` gets the CPU seconds it took in all."""
        future: asyncio.Future[Reply] = self._loop.create_future()

        def deliver(outcome: Reply | Exception | None, seconds: float | None = None) -> None:
            if seconds is not None:
                on_end(seconds)
            if isinstance(outcome, Reply) and not future.done():
                future.set_result(outcome)
            elif isinstance(outcome, Exception) and not future.done():
                future.set_exception(outcome)
            elif isinstance(outcome, Exception):
                log.error("An answer was cut short.", exc_info=outcome)

        def work() -> None:
            started = time.thread_time()
            outcome: Reply | Exception | None
            try:
                outcome = self._answer(scope, body, deliver)
            except Exception as error:
                outcome = error
            # One call for both, since waking the loop costs as much as a small view.
            self._loop.call_soon_threadsafe(deliver, outcome, time.thread_time() - started)

        self._threads.submit(work)
        return future

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _answer(
        self, scope: Scope, body: IO[bytes], start: Callable[[Reply], None]
    ) -> Reply | None:
        """Return a whole reply, or else `start` a long one and write the rest of it."""
        signals.request_started.send(sender=type(self), scope=scope)
        response, route = self._respond(scope, body)
        with closing(response):
            headers = _headers(response)
            parts = iter(cast(Any, response)) if scope["method"] != "HEAD" else iter([])
            first, is_whole = _first_part(parts) if response.streaming else (b"".join(parts), True)
            if is_whole:
                return Reply(response, headers, first, route)
            spool = Spool(self._loop)
            self._loop.call_soon_threadsafe(start, Reply(response, headers, spool, route))
            spool.fill(chain([first], parts))
            return None

    def _respond(self, scope: Scope, body: IO[bytes]) -> tuple[HttpResponseBase, str]:
        try:
            request = ASGIRequest(scope, body)
        except ValueError:
            return HttpResponseBadRequest(), ""
        response = self.get_response(request)
        return response, request.resolver_match.view_name if request.resolver_match else ""


def _headers(response: HttpResponseBase) -> Headers:
    cookies = (("Set-Cookie", cookie.OutputString()) for cookie in response.cookies.values())
    return [
        (name.lower().encode("ascii"), value.encode("latin-1"))
        for name, value in chain(response.items(), cookies)
    ]


def _first_part(parts: Iterator[bytes]) -> tuple[bytes, bool]:
    """The start of a streamed body, and whether that is all of it, as it is for a static file."""
    start = bytearray()
    for part in parts:
        start += part
        if len(start) >= _PART:
            return bytes(start), False
    return bytes(start), True

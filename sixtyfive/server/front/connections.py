"""The limits and the care that uvicorn leaves to a proxy, which a laptop in a hall lacks."""

import asyncio
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

from common.addresses import network_of
from sixtyfive.server.front.holdings import Holdings

# Gives the head and the body of the answer to a request's scope, if they are at hand.
Repeat = Callable[[dict[str, Any]], tuple[bytes, bytes] | None]

# A viewer holds two: its event stream, and one for fetching.
_CONNECTIONS = 10_000
IDLE_SECONDS = 120
_LONGEST_HEAD = 64 * 1024
# An unfinished head counts as one more connection for each time that it holds this much memory.
_HEAD_OF_ONE_CONNECTION = 4096
_BUSY = (
    b"HTTP/1.1 503 Service Unavailable\r\n"
    b"retry-after: 5\r\ncontent-length: 0\r\nconnection: close\r\n\r\n"
)
_TOO_LONG = b"HTTP/1.1 431 Request Header Fields Too Large\r\nconnection: close\r\n\r\n"


@cache
def connection_limit() -> int:
    """How many connections this process may hold, once it has asked the system for enough files."""
    if sys.platform == "win32":
        return _CONNECTIONS
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # A connection may also hold a file for a long body. macOS may refuse more than 10,240.
    for wanted in (2 * _CONNECTIONS, 10_240):
        raised = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        if soft != resource.RLIM_INFINITY and soft < raised:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (raised, hard))
                soft = raised
    return _CONNECTIONS if soft == resource.RLIM_INFINITY else min(_CONNECTIONS, soft * 3 // 4)


class Connection(HttpToolsProtocol):
    """Closes a connection that must give way, sends an endless head, or stops half way.

    It also declines any offer of another protocol, and sends no chunks to HTTP/1.0.
    """

    def __init__(self, held: "Holdings[Connection]", repeat: Repeat, **uvicorns: Any) -> None:
        super().__init__(**uvicorns)
        self._held, self._repeat = held, repeat

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._head_bytes: int | None = 0
        self._is_receiving = True
        self._has_sent = self._may_repeat = self._is_repeated = False
        self._unsent = 0
        self._head_to_reread = b""
        self._answering: RequestResponseCycle | None = None
        self._patience = self.loop.call_later(IDLE_SECONDS, self._close_if_stalled)
        self._address = network_of(self.client[0] if self.client else "")
        self._held.hold(self._address, self)

    def give_way(self) -> None:
        """Close, to make room for another client. A request with no answer yet is told so."""
        if self.cycle and not self.cycle.response_started:
            self.cycle.disconnected = True
            self.transport.write(_BUSY)
        self.transport.abort()

    def _repeat_at_once(self) -> bool:
        """Answer from the cache with no task, timer or event, which would cost as much again."""
        # One for each read, so that a client with many in its pipeline takes turns with others.
        may_repeat, self._may_repeat = self._may_repeat, False
        is_idle = self.cycle is None or self.cycle.response_complete
        if self.flow.write_paused or not (
            may_repeat and is_idle and self.parser.should_keep_alive()
        ):
            return False
        url = httptools.parse_url(self.url)
        asked = {"method": "GET", "raw_path": url.path or b"", "query_string": url.query or b""}
        answer = self._repeat(self.scope | asked)
        if answer:
            # A crowd is answered half as fast again if all its reads come before the writes.
            self.loop.call_soon(self._write, *answer)
        return answer is not None

    def _write(self, head: bytes, body: bytes) -> None:
        if not self.transport.is_closing():
            usual = [b"%s: %s\r\n" % header for header in self.server_state.default_headers]
            self.transport.writelines([b"".join([b"HTTP/1.1 200 OK\r\n", *usual, head]), body])

    def connection_lost(self, exc: Exception | None) -> None:
        self._patience.cancel()
        self._held.release(self._address, self)
        # uvicorn tells only the last request of a pipeline, which may not be the one in hand.
        self.cycle = self._answering or self.cycle
        super().connection_lost(exc)

    def on_response_complete(self) -> None:
        if self.pipeline:
            self._answering, _application = self.pipeline[-1]
        super().on_response_complete()

    def data_received(self, data: bytes) -> None:
        self._has_sent = self._may_repeat = True
        if self._head_bytes is not None:
            room = _LONGEST_HEAD - self._head_bytes
            self._head_bytes += min(len(data), room)
            self._parse(data[:room])
            data = data[room:]
            if self._head_bytes == _LONGEST_HEAD and not self.transport.is_closing():
                self.transport.write(_TOO_LONG)
                self.transport.close()
        if data and not self.transport.is_closing():
            self._parse(data)
        if not self.transport.is_closing():
            weight = 1 + (self._head_bytes or 0) // _HEAD_OF_ONE_CONNECTION
            self._held.hold(self._address, self, weight)

    def _parse(self, data: bytes) -> None:
        """Feed the parser. It skips the body of a request with `Upgrade`, so that is read again."""
        self._unset_keepalive_if_required()
        while data:
            try:
                self.parser.feed_data(data)
                return
            except httptools.HttpParserError:
                self.send_400_response("Invalid HTTP request received.")
                return
            except httptools.HttpParserUpgrade as stopped:
                if not self._head_to_reread:
                    return
                data, self._head_to_reread = self._head_to_reread + data[stopped.args[0] :], b""
                self.parser = httptools.HttpRequestParser(self)
                self.parser.set_dangerous_leniencies(lenient_data_after_close=True)

    def on_message_begin(self) -> None:
        self._is_receiving = True
        super().on_message_begin()
        self.scope["connection"] = self  # type: ignore[typeddict-unknown-key]

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        method, version = self.parser.get_method(), self.parser.get_http_version()
        if self.parser.should_upgrade() and method != b"CONNECT":
            lines = [b"%s %s HTTP/%s" % (method, self.url, version.encode())]
            lines += [b"%s: %s" % header for header in self.headers if header[0] != b"upgrade"]
            self._head_to_reread = b"\r\n".join([*lines, b"", b""])
            return
        self._is_repeated = method == b"GET" and version == "1.1" and self._repeat_at_once()
        if self._is_repeated:
            return
        super().on_headers_complete()
        if not self.pipeline:
            self._answering = self.cycle
        if version == "1.0":
            _send_without_chunks(self.cycle)

    def on_message_complete(self) -> None:
        if self._head_to_reread:
            return
        self._head_bytes, self._is_receiving = 0, False
        if not self._is_repeated:
            super().on_message_complete()

    def _close_if_stalled(self) -> None:
        unsent = self.transport.get_write_buffer_size()
        is_idle = self.cycle is None or self.cycle.response_complete
        stopped_sending = (self._is_receiving or is_idle) and not self._has_sent and not unsent
        stopped_reading = unsent and unsent == self._unsent
        if stopped_sending or stopped_reading:
            self.transport.abort()
        else:
            self._has_sent, self._unsent = False, unsent
            self._patience = self.loop.call_later(IDLE_SECONDS, self._close_if_stalled)


def _send_without_chunks(cycle: RequestResponseCycle) -> None:
    """Have an answer of unknown length end with its connection, as HTTP/1.0 knows no chunks."""
    send, is_sized = cycle.send, False

    async def send_plainly(message: Any) -> None:
        nonlocal is_sized
        if message["type"] == "http.response.start":
            is_sized = any(name == b"content-length" for name, _value in message["headers"])
            cycle.chunked_encoding = None if is_sized else False
        elif not is_sized:
            cycle.expected_content_length = len(message["body"])
        await send(message)

    cycle.send = send_plainly  # type: ignore[method-assign]

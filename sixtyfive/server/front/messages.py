"""Taking in a whole request before it gets a thread, and sending an answer."""

from collections.abc import Awaitable, Callable
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.http import parse_cookie

from common.addresses import network_of

Scope = dict[str, Any]
Receive = Callable[[], Awaitable[dict[str, Any]]]
Send = Callable[[dict[str, Any]], Awaitable[None]]
Headers = list[tuple[bytes, bytes]]

_IN_MEMORY = 16 * 1024


class ClientLeft(Exception):
    """Nobody is there to answer."""


class Request:
    def __init__(self, scope: Scope, headers: dict[bytes, bytes]) -> None:
        self.scope, self.headers = scope, headers
        self.body: IO[bytes] = BytesIO()
        self.is_reading: bool = scope["method"] in ("GET", "HEAD")
        self.has_body = b"content-length" in headers or b"transfer-encoding" in headers
        self.address = network_of((scope["client"] or [""])[0])
        cookies = headers.get(b"cookie")
        self.cookies = parse_cookie(cookies.decode("latin-1")) if cookies else {}
        self.has_begun = self._is_turned_away = False

    def turn_away(self) -> None:
        """Tell the client to come back later, unless Django is already at work on its request."""
        if not self.has_begun:
            self._is_turned_away = True
            self.scope["connection"].give_way()

    @property
    def is_wanted(self) -> bool:
        """Whether it is still worth a thread. A write is, even if its sender has not waited."""
        has_left = self.scope["connection"].transport.is_closing()
        return not (self._is_turned_away or (self.is_reading and has_left))


async def send_whole(send: Send, status: int, headers: Headers, body: bytes) -> None:
    await send_head(send, status, headers)
    await send({"type": "http.response.body", "body": body})


async def send_head(send: Send, status: int, headers: Headers) -> None:
    await send({"type": "http.response.start", "status": status, "headers": headers})


async def send_part(send: Send, body: bytes, *, last: bool = False) -> None:
    await send({"type": "http.response.body", "body": body, "more_body": not last})


async def until_gone(receive: Receive) -> None:
    """Return when the client has closed its connection."""
    while (await receive())["type"] != "http.disconnect":
        pass


def read_headers(scope: Scope) -> dict[bytes, bytes]:
    """The headers by name, with repeated ones joined. The scope is left with just these."""
    headers: dict[bytes, bytes] = {}
    for name, value in scope["headers"]:
        if name in headers:
            headers[name] += (b"; " if name == b"cookie" else b",") + value
        # Django would take `X_Live` for `X-Live`, which the cache does not.
        elif b"_" not in name:
            headers[name] = value
    scope["headers"] = headers.items()
    return headers


def believe_proxy(scope: Scope, headers: dict[bytes, bytes], proxy: str) -> None:
    """Take the visitor's address and scheme from the trusted proxy, if it sent this request.

    Only the last address is the proxy's own word: the visitor may have written the others.
    """
    if proxy != "*" and (scope["client"] or [""])[0] != proxy:
        return
    if address := headers.get(b"x-forwarded-for", b"").decode("latin-1").rpartition(",")[2].strip():
        if address.startswith("["):
            address = address[1:].partition("]")[0]
        elif address.count(":") == 1:
            address = address.partition(":")[0]
        scope["client"] = (address, 0)
    scheme = headers.get(b"x-forwarded-proto", b"").lower()
    if scheme in (b"http", b"https"):
        scope["scheme"] = scheme.decode()


async def read_body(
    headers: dict[bytes, bytes], receive: Receive, most: int, on_growth: Callable[[int], None]
) -> IO[bytes]:
    """The request's body. Raises `ClientLeft` if the client left before sending it all.

    A body over the limit is left unread, and Django refuses it by its `Content-Length`.
    """
    declared = int(headers.get(b"content-length", 0))
    is_chunked = headers.pop(b"transfer-encoding", None) is not None
    if not (is_chunked or 0 < declared <= most):
        return BytesIO()
    body = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115 (closed once Django has answered)
    while body.tell() <= most:
        message = await receive()
        if message["type"] == "http.disconnect":
            body.close()
            raise ClientLeft
        # Taken out, or it would stay in memory for as long as the next part takes.
        body.write(message.pop("body"))
        on_growth(body.tell())
        if not message["more_body"]:
            break
    headers[b"content-length"] = b"%d" % body.tell()
    body.seek(0)
    return body

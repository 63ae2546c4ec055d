"""Repeats the answers that Django marked as shared, once their stamps are known to still hold."""

import time
from collections.abc import Hashable
from dataclasses import dataclass

from cachetools import FIFOCache, TTLCache
from django.conf import settings
from django.http import parse_cookie

from common.topics import EventStream, SharedResponse, Version, accepts_gzip, has_etag
from games.online.prepared import PlayResponse, Question
from sixtyfive.server.front.bridge import Reply
from sixtyfive.server.front.messages import Headers, Scope, Send, send_whole
from sixtyfive.server.front.watcher import EVERY, Watcher

_MOST_BYTES = 48 * 2**20
_LONGEST_KEY = 1000
_OF_THE_BODY = (b"content-length", b"content-type", b"content-encoding")

_MOST_ANSWERS = 5000
# An answer says how many seconds are left for the next card, so it must not grow old.
_KEPT_SECONDS = 0.5
_OF_ONE_ANSWER = (b"content-length", b"content-encoding", b"content-language", b"set-cookie")


@dataclass(slots=True)
class Kept:
    version: Version
    # The latest moment at which the answer is known to have been current.
    true_at: float
    etag: str
    headers: Headers
    headers_if_unchanged: Headers
    body: bytes
    is_stream: bool

    async def send(self, request_headers: dict[bytes, bytes], send: Send) -> None:
        if has_etag(request_headers.get(b"if-none-match", b"").decode("latin-1"), self.etag):
            await send_whole(send, 304, self.headers_if_unchanged, b"")
        else:
            await send_whole(send, 200, self.headers, self.body)


def key_of(scope: Scope, headers: dict[bytes, bytes]) -> Hashable | None:
    """All that a shared answer may depend on, or None for a request that must reach Django."""
    if b"authorization" in headers:
        return None
    cookies: tuple[str | None, ...] = ()
    if b"cookie" in headers:
        jar = parse_cookie(headers[b"cookie"].decode("latin-1"))
        jar.pop(settings.CSRF_COOKIE_NAME, None)
        cookies = (jar.get(settings.LANGUAGE_COOKIE_NAME), *sorted(jar))
    return (
        scope["scheme"],
        headers.get(b"host"),
        scope["raw_path"],
        scope["query_string"],
        headers.get(b"accept"),
        headers.get(b"accept-language"),
        accepts_gzip(headers.get(b"accept-encoding", b"").decode("latin-1")),
        b"x-live" in headers,
        cookies,
    )


class Cache:
    """The public answers that the front can repeat without Django.

    `alone` says that no other web process can exist, as is so on SQLite.
    """

    def __init__(self, watcher: Watcher, *, alone: bool) -> None:
        self._watcher = watcher
        self._trusted_for = EVERY if alone else 0
        self._django_answered_at = 0.0
        self._kept: FIFOCache[Hashable, Kept] = FIFOCache(_MOST_BYTES, _size)

    def django_has_answered(self) -> None:
        """Note that Django has answered a request.

        Someone may now know of a change, and must not be shown anything older.
        """
        self._django_answered_at = time.perf_counter()

    def oldest_allowed(self) -> float:
        """The moment after which an answer must have been current, to be repeated now."""
        return max(time.perf_counter() - self._trusted_for, self._django_answered_at)

    async def current(self, key: Hashable, since: float) -> Kept | None:
        kept = self._kept.get(key)
        if kept is None or kept.true_at > since:
            return kept
        row = kept.version[:2]
        reading = await self._watcher.read(row)
        if reading.stamps.get(row) == kept.version.stamp:
            kept.true_at = max(kept.true_at, reading.began_at)
            return kept
        if self._kept.get(key) is kept:
            del self._kept[key]
        return None

    def keep(self, key: Hashable, reply: Reply, asked_at: float) -> None:
        response, body = reply.response, reply.body
        if not isinstance(response, SharedResponse | EventStream) or not isinstance(body, bytes):
            return
        is_stream = isinstance(response, EventStream)
        if isinstance(response, EventStream) and not response.is_for_anyone:
            return
        if response.cookies.keys() - {settings.LANGUAGE_COOKIE_NAME}:
            return
        if len(body) > _MOST_BYTES // 4 or len(repr(key)) > _LONGEST_KEY:
            return
        etag = response.get("ETag", "")
        unchanged = [header for header in reply.headers if header[0] not in _OF_THE_BODY]
        self._kept[key] = Kept(
            response.version, asked_at, etag, reply.headers, unchanged, body, is_stream
        )


def _size(kept: Kept) -> int:
    return len(kept.body) + 4 * _LONGEST_KEY


class Prepared:
    def __init__(self) -> None:
        self._answers: TTLCache[Question, tuple[Headers, bytes]]
        self._answers = TTLCache(_MOST_ANSWERS, _KEPT_SECONDS)

    def keep(self, reply: Reply) -> None:
        if not isinstance(reply.response, PlayResponse):
            return
        headers = [header for header in reply.headers if header[0] not in _OF_ONE_ANSWER]
        headers.append((b"cache-control", b"no-store"))
        for question, body in reply.response.prepared.items():
            self._answers[question] = [*headers, (b"content-length", b"%d" % len(body))], body

    def find(self, scope: Scope, headers: dict[bytes, bytes]) -> tuple[Headers, bytes] | None:
        """The headers and body of the answer to this request, if one was prepared."""
        if scope["method"] != "GET" or b"seat-token" not in headers:
            return None
        query, token = scope["query_string"], headers[b"seat-token"]
        return self._answers.get(
            Question(scope["path"], query.decode("latin-1"), token.decode("latin-1"))
        )

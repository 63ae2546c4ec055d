"""The one cache: it repeats any answer that is no viewer's own, for as long as it is true.

While nothing has been saved, an answer is true. After that, its queries are asked again, and it is
built again if their rows differ. The clock is met by one rule: nothing outlives its minute.
"""

import asyncio
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import lru_cache

from cachetools import FIFOCache, TTLCache
from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import get_language_from_request

from common.headers import accepts_gzip
from common.topics import Stamp
from games.online.prepared import Question
from sixtyfive.server.front.bridge import Django, Reply
from sixtyfive.server.front.messages import Request
from sixtyfive.server.front.shares import Threads
from sixtyfive.server.front.watcher import EVERY, Watcher

_MOST_BYTES = 64 * 2**20
_LONGEST_KEY = 1000

_MOST_ANSWERS = 5000
# An answer says how many seconds are left for the next card, so it must not grow old.
_KEPT_SECONDS = 0.5
_OF_ONE_ANSWER = (b"content-length", b"content-encoding", b"content-language", b"set-cookie")


@dataclass(slots=True)
class _Kept:
    # None says that the last answer was its viewer's own, so nobody should wait for the next.
    reply: Reply | None
    minute: int
    # When the answer was last known to be true, and the database's stamp just before that.
    true_at: float
    stamp: Stamp | None


def this_minute() -> int:
    return int(time.time() // 60)


class Cache:
    """Stands between the front and Django.

    `alone` says that no other web process can exist, as is so on SQLite.
    """

    def __init__(self, django: Django, threads: Threads, watcher: Watcher, *, alone: bool) -> None:
        self._django, self._threads, self._watcher = django, threads, watcher
        self._trusted_for = EVERY if alone else 0
        self._django_answered_at = 0.0
        self._kept: FIFOCache[Hashable, _Kept] = FIFOCache(_MOST_BYTES, _size)
        self._making: dict[Hashable, asyncio.Event] = {}

    async def answer(self, request: Request) -> tuple[Reply, bool]:
        """The reply, and whether it is a repeat. It is made once, however many ask together."""
        key = _key_of(request)
        since = self._since()
        while key:
            kept = self._find(key)
            if kept and kept.reply and not kept.reply.suits(request):
                break
            is_own = kept is not None and kept.reply is None
            if not is_own and self._watcher.latest.began_at <= since:
                await self._watcher.read()
                continue
            if kept and kept.reply and self._is_true(kept, since):
                return kept.reply, True
            if not is_own and key in self._making:
                await self._making[key].wait()
            elif made := await self._make(request, key, kept):
                return made, False
        return await self._ask(request, await self._threads.take(request)), False

    def at_hand(self, request: Request) -> Reply | None:
        """The repeat that `answer` would give, if it would give one without waiting."""
        since, read_at = self._since(), self._watcher.latest.began_at
        if read_at <= since or not (kept := self._find(_key_of(request))):
            return None
        if read_at <= since + self._trusted_for / 5:
            # Before the reading runs out, so that a crowd need not wait for the next.
            self._watcher.ask()
        is_good = kept.reply and kept.reply.suits(request) and self._is_true(kept, since)
        return kept.reply if is_good else None

    def is_own(self, request: Request) -> bool:
        """Whether the last answer to such a request was for its viewer alone."""
        kept = self._find(_key_of(request))
        return kept is not None and kept.reply is None

    def forget_the_old(self) -> None:
        for key in [key for key in self._kept if not self._find(key)]:
            del self._kept[key]

    def _since(self) -> float:
        # Whoever has had an answer may know of a change, and must not be shown anything older.
        return max(time.perf_counter() - self._trusted_for, self._django_answered_at)

    def _find(self, key: Hashable) -> _Kept | None:
        kept = self._kept.get(key)
        return kept if kept and kept.minute == this_minute() else None

    def _is_true(self, kept: _Kept, since: float) -> bool:
        stamp = self._watcher.latest.database
        return kept.true_at > since or (stamp is not None and kept.stamp == stamp)

    async def _make(self, request: Request, key: Hashable, kept: _Kept | None) -> Reply | None:
        """Build the answer. With None, look again: the cache may have it by now."""
        checked_at = kept and kept.true_at
        # The turn comes first, so that nobody waits for a request at the back of another's queue.
        end_turn = await self._threads.take(request)
        now = self._find(key)
        is_overtaken = key in self._making or now is not kept or (now and now.true_at) != checked_at
        if is_overtaken and (now is None or now.reply):
            end_turn()
            return None
        made = self._making.setdefault(key, asyncio.Event())
        fresh = _Kept(None, this_minute(), time.perf_counter(), self._watcher.latest.database)
        try:
            if kept and kept.reply and await self._django.still_holds(kept.reply):
                kept.true_at, kept.stamp = fresh.true_at, fresh.stamp
                end_turn()
                return None
            reply = await self._ask(request, end_turn)
            if reply.basis and isinstance(reply.body, bytes) and len(reply.body) < _MOST_BYTES // 4:
                fresh.reply = reply
            if fresh.reply or self._find(key) is kept:
                self._kept[key] = fresh
            return reply
        finally:
            self._making.pop(key, None)
            made.set()

    async def _ask(self, request: Request, end_turn: Callable[[], None]) -> Reply:
        try:
            return await self._django.ask(request, end_turn)
        finally:
            self._django_answered_at = time.perf_counter()


def _key_of(request: Request) -> Hashable | None:
    """All that a shared answer may depend on, or None for a request that must reach Django."""
    scope, headers, cookies = request.scope, request.headers, request.cookies
    if scope["method"] != "GET" or headers.get(b"content-length", b"0") != b"0" or settings.DEBUG:
        return None
    texts = (
        scope["raw_path"],
        scope["query_string"],
        headers.get(b"host", b""),
        headers.get(b"accept", b""),
        headers.get(b"x-live", b""),
        ";".join(sorted(cookies.keys() - {settings.CSRF_COOKIE_NAME})) if cookies else "",
    )
    wishes = (
        cookies.get(settings.LANGUAGE_COOKIE_NAME, ""),
        headers.get(b"accept-language", b""),
        headers.get(b"accept-encoding", b""),
    )
    if sum(map(len, texts + wishes)) > _LONGEST_KEY:
        return None
    return scope["scheme"], b"x-live" in headers, texts, _granted(*wishes)


@lru_cache(256)
def _granted(chosen: str, languages: bytes, encodings: bytes) -> tuple[str, bool]:
    """The language that Django will pick, and whether it will compress.

    Phones spell the same wishes in dozens of ways.
    """
    request = HttpRequest()
    request.COOKIES[settings.LANGUAGE_COOKIE_NAME] = chosen
    request.META["HTTP_ACCEPT_LANGUAGE"] = languages.decode("latin-1")
    return get_language_from_request(request), accepts_gzip(encodings.decode("latin-1"))


def _size(kept: _Kept) -> int:
    reply, size = kept.reply, 4 * _LONGEST_KEY
    if reply and reply.basis and isinstance(reply.body, bytes):
        queries = reply.basis.queries or ()
        size += len(reply.body) + sum(len(q.sql) + 40 * len(q.params or ()) for q in queries)
    return min(size, _MOST_BYTES)


class Prepared:
    """The answers that a card's request made for the table's other players."""

    def __init__(self) -> None:
        self._answers: TTLCache[Question, Reply] = TTLCache(_MOST_ANSWERS, _KEPT_SECONDS)

    def keep(self, reply: Reply) -> None:
        headers = [header for header in reply.headers if header[0] not in _OF_ONE_ANSWER]
        headers.append((b"cache-control", b"no-store"))
        for question, body in reply.prepared.items():
            length = (b"content-length", b"%d" % len(body))
            self._answers[question] = Reply(200, [*headers, length], body, "prepared")

    def find(self, request: Request) -> Reply | None:
        scope, token = request.scope, request.headers.get(b"seat-token")
        if scope["method"] != "GET" or token is None:
            return None
        query = scope["query_string"].decode("latin-1")
        return self._answers.get(Question(scope["path"], query, token.decode("latin-1")))

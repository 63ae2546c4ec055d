"""Answers that a hall full of phones asks for: each is made once per revision, by one request."""

import gzip
import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse, HttpResponseNotModified, QueryDict
from django.urls import reverse
from django.utils.translation import get_language

from clubs.access import Viewer
from clubs.models import Club
from clubs.privacy import Names, names_for
from common.topics import BuiltOnce, SharedResponse, Stamp, Topic, Version, accepts_gzip, has_etag
from tournaments.access import find_tournament
from tournaments.history.loading import History

_MOST_BYTES = 64 * 2**20
# A tournament at the limits has about 105,000 entries, pairings and matches.
_MOST_ROWS = 150_000
_KEPT_HEADERS = ("Content-Type", "Content-Disposition", "X-Robots-Tag")
# Through the ORM, building this query would cost more than all the rest of a cached answer.
_STAMPS = """
    SELECT t.id, t.revision, c.id, c.name_display,
        CAST(t.changed_at AS TEXT), CAST(c.changed_at AS TEXT)
    FROM tournaments_tournament t JOIN clubs_club c ON c.id = t.club_id WHERE t.id IN ({})
"""


def _read_stamps(ids: list[int]) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(_STAMPS.format(", ".join(["%s"] * len(ids))), ids)
        return list(cursor.fetchall())


TOURNAMENTS = Topic(_read_stamps, pause=0.25)


@dataclass(frozen=True)
class _Answer:
    headers: dict[str, str]
    body: bytes
    zipped: bytes


_answers: BuiltOnce[_Answer] = BuiltOnce(_MOST_BYTES, lambda a: len(a.body) + len(a.zipped) + 1000)


def per_revision(
    request: HttpRequest,
    viewer: Viewer,
    tournament_id: int,
    build: Callable[[Names], HttpResponse],
    variant: str = "",
    query: Mapping[str, object] | None = None,
) -> HttpResponse:
    """Answer with what `build` made for this revision of the tournament, calling it if need be.

    `build` must show nothing of the viewer but what `Names` allows, and answer 200 or raise.
    `query` holds the parameters that matter, already parsed: `build` sees no others. `variant`
    names anything else that the answer depends on.
    """
    stamp = TOURNAMENTS.stamp(tournament_id)
    _revision, club, name_display, *_times = stamp
    is_private = name_display != Club.NameDisplay.FULL
    names = names_for(viewer, Club(pk=club, name_display=name_display) if is_private else None)
    _spell_plainly(request, query or {})
    key = f"{request.get_full_path()} {variant} {get_language()} {names.display}"

    response: HttpResponse
    etag = _etag(key, stamp)
    if has_etag(request.headers.get("If-None-Match", ""), etag):
        response = HttpResponseNotModified()
    else:
        built_at, answer = _answers.get(key, stamp, lambda: _answer_of(build(names)))
        etag, zips = _etag(key, built_at), accepts_gzip(request.headers.get("Accept-Encoding", ""))
        body = answer.zipped if zips else answer.body
        # Joining or leaving a club changes what a member sees, and changes no stamp.
        if is_private and settings.SESSION_COOKIE_NAME in request.COOKIES:
            response = HttpResponse(body, headers=answer.headers)
        else:
            response = SharedResponse(body, headers=answer.headers)
            # Not the answer's stamp: a member may have built it since the club hid its names.
            response.version = Version(TOURNAMENTS, tournament_id, stamp)
        if zips:
            response["Content-Encoding"] = "gzip"
    response["ETag"] = etag
    response["Cache-Control"] = "private, no-cache"
    response["Vary"] = "Accept-Encoding, X-Live"
    return response


def _spell_plainly(request: HttpRequest, query: Mapping[str, object]) -> None:
    """Turn `/007/?x=1` into `/7/`, so that one visitor's spelling is in no other's links."""
    route: Any = request.resolver_match
    request.path = reverse(route.view_name, kwargs=route.captured_kwargs)
    request.META["QUERY_STRING"] = urlencode({name: v for name, v in query.items() if v})
    request.GET = QueryDict(request.META["QUERY_STRING"])


def _etag(key: str, stamp: Stamp) -> str:
    digest = hashlib.blake2s(f"{key} {stamp}".encode(), digest_size=10).hexdigest()
    return f'W/"{settings.START_ID}-{digest}"'


def _answer_of(built: HttpResponse) -> _Answer:
    headers = {name: built[name] for name in _KEPT_HEADERS if name in built}
    return _Answer(headers, built.content, gzip.compress(built.content, compresslevel=5))


def is_personal(request: HttpRequest) -> bool:
    """Whether a whole page may show this viewer's own name or messages, and so is not shared."""
    return not {settings.SESSION_COOKIE_NAME, "messages"}.isdisjoint(request.COOKIES)


def _rows(history: History) -> int:
    return 100 + len(history.entries) + sum(1 + len(each.legs) for each in history.pairings)


_histories: BuiltOnce[History] = BuiltOnce(_MOST_ROWS, _rows)


def shared_history(pk: int) -> History:
    """The tournament's history as it is now. Other requests hold it too: never change it."""

    def read() -> History:
        history = History.of(find_tournament(pk))
        history.worked_out = {}
        return history

    return _histories.get(pk, TOURNAMENTS.stamp(pk), read)[1]

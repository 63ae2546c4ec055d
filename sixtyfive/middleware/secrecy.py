"""Keeps private links and passwords out of logs, referrers and caches, and data out of searches."""

import logging
import re
import time
from functools import cache

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.utils.cache import patch_cache_control

from sixtyfive.middleware import View

HIDDEN = "[hidden]"


@cache
def _private_prefix() -> str:
    return "|".join(re.escape(path).replace(r"\*", r"[\w-]+") for path in settings.PRIVATE_PATHS)


def is_private(path: str) -> bool:
    """Whether knowing this path is enough to act with it."""
    return re.match(_private_prefix(), path) is not None


@cache
def _secrets() -> list[re.Pattern[str]]:
    """Patterns whose first group stays and whose remainder is a secret."""
    # A link also travels percent-encoded, as the `next` of a login.
    paths = _private_prefix().replace("/", "(?:/|%2F)")
    return [
        re.compile(rf"({paths})[^\s'\"]+", re.IGNORECASE),
        re.compile(r"(://[^\s:/@]*:)\S+(?=@)"),
        re.compile(r"(\b(?:Token|Bearer) )[\w.-]{20,}"),
        re.compile(r"(\bpassword=)[^\s&'\"]+", re.IGNORECASE),
    ]


def redact(text: str) -> str:
    for pattern in _secrets():
        text = pattern.sub(rf"\1{HIDDEN}", text)
    return text


class RedactingFormatter(logging.Formatter):
    """Masks the secrets in each finished log line, tracebacks included."""

    def formatTime(self, record: logging.LogRecord, datefmt: str | None = None) -> str:
        return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(record.created))

    def format(self, record: logging.LogRecord) -> str:
        return redact(super().format(record))


def private_paths(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if is_private(request.path):
            # `no-referrer` would blank the Origin header too, and fail Django's CSRF check.
            response["Referrer-Policy"] = "strict-origin"
            response["X-Robots-Tag"] = "noindex"
            patch_cache_control(response, private=True)
        return response

    return middleware


def only_pages_are_indexed(get_response: View) -> View:
    """Ask search engines to list no feed, file or answer of the API.

    A page says in its own head whether its club lets it be listed, and nothing else has a head.
    """

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        # A 304 has no type, and leaves the header as it was.
        is_page = response.get("Content-Type", "text/html").startswith("text/html")
        if not is_page or request.path.startswith("/api/v1/"):
            response["X-Robots-Tag"] = "noindex"
        return response

    return middleware

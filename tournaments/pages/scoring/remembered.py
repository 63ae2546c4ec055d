"""The private links that a browser has opened, which lead it back to its table.

They are in a cookie and not in the session, with which public pages could not come from the cache.
Those pages depend only on whether the cookie is there, and link to `/your-table/`.
"""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from tournaments.models import Entry

LINKS_COOKIE = "entry_links"
MOST_LINKS = 20
KEPT_IN_PLAY = timedelta(days=90)
KEPT_AFTERWARDS = timedelta(days=1)


def remembered_tokens(request: HttpRequest) -> list[str]:
    """The tokens of the private links that this browser has opened, the latest first."""
    parts = request.COOKIES.get(LINKS_COOKIE, "").split(".")[:MOST_LINKS]
    return [token for token in parts if token and token.isascii() and token.isprintable()]


def remembered_entries(request: HttpRequest) -> list[Entry]:
    """The entries whose links still work, the latest first."""
    tokens = remembered_tokens(request)
    entries = Entry.objects.with_players().select_related("tournament").filter(token__in=tokens)
    return sorted(entries, key=lambda entry: tokens.index(entry.token))


def remember(response: HttpResponse, entries: list[Entry]) -> None:
    """Make the browser remember these entries, and no others."""
    entries = list(dict.fromkeys(entries))[:MOST_LINKS]
    if not entries:
        response.delete_cookie(LINKS_COOKIE, samesite="Lax")
        return
    is_all_over = all(entry.tournament.is_finished for entry in entries)
    response.set_cookie(
        LINKS_COOKIE,
        ".".join(entry.token for entry in entries),
        max_age=KEPT_AFTERWARDS if is_all_over else KEPT_IN_PLAY,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )

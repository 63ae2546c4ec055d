"""The frame that a tournament's public pages share, and its caching."""

from collections.abc import Callable
from functools import wraps
from pathlib import PurePosixPath
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import get_language
from django.views.decorators.http import require_safe

from clubs.access import can_organise
from clubs.privacy import Names, names_for
from common.topics import BuiltOnce
from tournaments.access import find_tournament
from tournaments.caching import is_personal, per_revision, shared_history
from tournaments.frame import LINKS_COOKIE
from tournaments.history.loading import History
from tournaments.models import Tournament
from tournaments.pages.presenters.cross_table import has_cross_tables
from tournaments.pages.presenters.names import shown_entries
from tournaments.pages.presenters.progress import progress_of

Tab = Callable[..., dict[str, Any]]
View = Callable[..., HttpResponse]

# Nearly all of a page is the same for everyone, even where the rest names who is logged in.
_live_parts: BuiltOnce[str] = BuiltOnce(16 * 2**20, lambda part: len(part) + 1000)


def live_page(template: str) -> Callable[[Tab], View]:
    """Make a cached, live view of one tab of a tournament's page.

    The decorated function takes `(history, shown entries, **url)`, and returns the tab's context.
    The tab is named after the file of its `template`.
    """
    tab = PurePosixPath(template).stem

    def decorate(context_of: Tab) -> View:
        @require_safe
        @wraps(context_of)
        def view(request: HttpRequest, pk: int, **url: int) -> HttpResponse:
            is_poll = "X-Live" in request.headers

            def build(names: Names) -> HttpResponse:
                history = shared_history(pk)
                shown = shown_entries(history, names)
                context = _frame(history, tab) | {"shown": shown, "body": template}
                context |= context_of(history, shown, **url)
                club = history.tournament.club
                with timezone.override(club.zone):
                    if is_poll:
                        return HttpResponse(_live_part(context))
                    key = (tab, *url.items(), get_language(), names, history.tournament.version)
                    context["live"] = _live_parts.get(key, (), lambda: _live_part(context))[1]
                    context["organises"] = can_organise(request.user, club)
                    return HttpResponse(
                        render_to_string("tournaments/frame.html", context, request)
                    )

            if is_personal(request) and not is_poll:
                club = find_tournament(pk).club
                return build(names_for(request.user, club))
            # A whole page shows "Your table" to a browser that remembers a private link.
            variant = "poll" if is_poll else f"page {LINKS_COOKIE in request.COOKIES}"
            return per_revision(request, request.user, pk, build, variant)

        @wraps(view)
        def explained(request: HttpRequest, pk: int, **url: int) -> HttpResponse:
            try:
                return view(request, pk, **url)
            except Http404:
                what = "part" if Tournament.objects.filter(pk=pk).exists() else "tournament"
                return render(request, f"tournaments/gone/{what}.html", status=404)

        return explained

    return decorate


def _live_part(context: dict[str, Any]) -> str:
    """Render the live part without the request, so that nothing of one viewer reaches another."""
    return render_to_string("tournaments/live.html", context)


def _frame(history: History, tab: str) -> dict[str, Any]:
    tournament = history.tournament
    return {
        "history": history,
        "tournament": tournament,
        "club": tournament.club,
        "noindex": not (tournament.for_bots or tournament.club.indexable),
        "tab": tab,
        "progress": progress_of(history),
        "entry_count": len(history.entries),
        "has_cross_tables": has_cross_tables(history),
    }

"""What the pages behind an entry's private link share."""

from collections.abc import Callable
from functools import wraps

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from common.api import LARGEST_ID
from tournaments.models import Entry

Page = Callable[..., HttpResponse]


def private_page(view: Page) -> Page:
    """Put a view behind an entry's private link. It gets the entry in place of `token`.

    A link that no longer works says why, if it can.
    """

    @wraps(view)
    def checked(request: HttpRequest, token: str, **more: int) -> HttpResponse:
        entries = Entry.objects.with_players().select_related("tournament__club")
        try:
            if entry := entries.filter(token=token, tournament__kind="people").first():
                return view(request, entry, **more)
        except Http404:
            pass
        context = {"fate": _fate(request.GET.get("entry", ""))}
        return render(request, "tournaments/scoring/link_gone.html", context, status=404)

    return checked


def _fate(entry: str) -> str:
    """Why a link no longer works: `replaced`, `removed`, or nothing if that is not known.

    An open page polls with its entry's id, which is public. A dead link alone tells nothing.
    """
    if not entry.isdecimal() or len(entry) > len(str(LARGEST_ID)):
        return ""
    return "replaced" if Entry.objects.filter(pk=int(entry)).exists() else "removed"

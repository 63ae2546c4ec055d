"""The tabs of a tournament's public page and their shared frame."""

from collections.abc import Callable
from functools import wraps
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import get_language
from django.views.decorators.http import require_safe

from clubs.access import can_organise
from clubs.privacy import Names, names_for
from common.addresses import absolute_url, path_to
from common.built_once import BuiltOnce
from tournaments.access import find_tournament
from tournaments.caching import shared_history
from tournaments.display.bracket import brackets
from tournaments.display.cross_table import cross_tables, has_cross_tables
from tournaments.display.rounds import (
    Shown,
    chances_stamp,
    progress_context,
    round_table,
    shown_entries,
    table_row,
)
from tournaments.display.standings import (
    entry_story,
    podium,
    standings_notes,
    standings_tables,
    whereabouts,
)
from tournaments.frame import Page
from tournaments.history.loading import History
from tournaments.history.progress import wait_of
from tournaments.models import Tournament
from tournaments.placings import MOST_WINNERS_NAMED, places_in

Tab = Callable[..., dict[str, Any]]


class _LivePart(NamedTuple):
    html: str
    # What the tab is about, if that is narrower than the tournament.
    subject: str


# Nearly all of a page is the same for everyone, even where the rest names who is logged in.
_live_parts: BuiltOnce[_LivePart] = BuiltOnce(16 * 2**20, lambda part: len(part.html) + 1000)


def live_page(template: str, *, shows_chances: bool = False) -> Callable[[Tab], Page]:
    """Make a live view of one tab of a tournament's page.

    The decorated function takes `(history, shown entries, **url)`, and returns the tab's context.
    The tab is named after the file of its `template`. It is kept until the tournament changes, or,
    if it `shows_chances`, until the ratings do.
    """
    tab = PurePosixPath(template).stem

    def decorate(context_of: Tab) -> Page:
        @_explains_what_is_gone
        @require_safe
        @wraps(context_of)
        def view(request: HttpRequest, pk: int, **url: int) -> HttpResponse:
            history = shared_history(pk)
            club = history.tournament.club
            names = names_for(request.user, club)
            ratings = chances_stamp(history) if shows_chances else ""
            key = (tab, *url.items(), get_language(), names, history.tournament.version, ratings)

            def build() -> _LivePart:
                shown = shown_entries(history, names)
                context = _frame(history, tab) | {"shown": shown, "body": template}
                context |= context_of(history, shown, **url)
                # Without the request, so that nothing of one viewer reaches another.
                html = render_to_string("tournaments/display/tabs/live.html", context)
                return _LivePart(html, context.get("subject", ""))

            with timezone.override(club.zone):
                _stamp, part = _live_parts.get(key, (), build)
                if "X-Live" in request.headers:
                    return HttpResponse(part.html)
                context = _frame(history, tab) | {"live": part.html, "subject": part.subject}
                context |= _preview(request, history, names)
                context["organises"] = can_organise(request.user, club)
                return render(request, "tournaments/display/tabs/frame.html", context)

        return view

    return decorate


def _explains_what_is_gone(view: Page) -> Page:
    """Answer a 404 by saying whether the whole tournament has gone, or only this part of it."""

    @wraps(view)
    def explained(request: HttpRequest, pk: int, **url: int) -> HttpResponse:
        try:
            return view(request, pk, **url)
        except Http404:
            what = "part" if Tournament.objects.filter(pk=pk).exists() else "tournament"
            return render(request, f"tournaments/gone/{what}.html", status=404)

    return explained


def _preview(request: HttpRequest, history: History, names: Names) -> dict[str, str]:
    """What a chat shows of a link. It keeps a picture by its address, so that has the revision."""
    tournament = history.tournament
    path = path_to("tournament-card", tournament.pk)
    won = places_in(history).winners[:MOST_WINNERS_NAMED]
    return {
        "picture": absolute_url(request, f"{path}?v={tournament.revision}&lang={get_language()}"),
        "winners": ", ".join(history.entries[pk].label(names) for pk in won),
    }


def _frame(history: History, tab: str) -> dict[str, Any]:
    tournament = history.tournament
    return progress_context(history) | {
        "tournament": tournament,
        "club": tournament.club,
        "noindex": not (tournament.for_bots or tournament.club.indexable),
        "tab": tab,
        "has_cross_tables": has_cross_tables(history),
    }


@live_page("tournaments/display/tabs/standings.html")
def standings_tab(history: History, shown: dict[int, Shown]) -> dict[str, Any]:
    if history.tournament.is_open:
        hidden = history.withdrawn if history.tournament.for_bots else set()
        return {"entries": [entry for entry in shown.values() if entry.id not in hidden]}
    return {
        "podium": podium(history, shown),
        "tables": standings_tables(history, shown),
        "notes": standings_notes(history),
    }


@live_page("tournaments/display/tabs/round.html", shows_chances=True)
def round_tab(
    history: History, shown: dict[int, Shown], number: int | None = None
) -> dict[str, Any]:
    """A round's tables. Without a number it is the latest round, and follows the evening."""
    if number is None:
        number = history.round_in_view
    paired = 1 <= number <= history.last_round
    return {
        "round": round_table(history, shown, number) if paired else None,
        "numbers": range(1, history.last_round + 1),
    }


@live_page("tournaments/display/tabs/cross_table.html")
def cross_table_tab(history: History, shown: dict[int, Shown]) -> dict[str, Any]:
    return {"tables": cross_tables(history, shown)}


@live_page("tournaments/display/tabs/bracket.html")
def bracket_tab(history: History, shown: dict[int, Shown]) -> dict[str, Any]:
    return {"brackets": brackets(history, shown)}


@live_page("tournaments/display/tabs/entry.html")
def entry_tab(history: History, shown: dict[int, Shown], entry: int) -> dict[str, Any]:
    if entry not in shown:
        raise Http404
    players = dict.fromkeys(history.entries[entry].players)
    return {
        "entry": history.entries[entry],
        "shown": shown[entry],
        "subject": shown[entry].name,
        "players": [(one.pk, shown[entry].names.player(one)) for one in players],
        "story": entry_story(history, shown, entry),
        "now": whereabouts(history, shown).get(entry),
    }


@live_page("tournaments/display/tabs/pairing.html")
def pairing_tab(history: History, shown: dict[int, Shown], pairing: int) -> dict[str, Any]:
    found = next((p for p in history.pairings if p.id == pairing and p.has_both_sides), None)
    if found is None:
        raise Http404
    return {
        "pairing": found,
        "row": table_row(history, shown, found),
        "legs": [(leg, history.tournament.status_of_match(leg.status)) for leg in found.legs],
    }


@require_safe
def queue_notice(request: HttpRequest, pk: int) -> HttpResponse:
    """A region of the tournament's page. It changes with no new revision."""
    tournament = find_tournament(pk)
    context = {"tournament": tournament, "wait": wait_of(tournament)}
    return render(request, "tournaments/display/parts/queue.html", context)

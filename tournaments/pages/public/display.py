"""A tournament shown elsewhere: on a projector, in a club's own site, and on a poster."""

from typing import Any

from csp.decorators import csp_replace
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import get_language
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from clubs.access import can_organise
from clubs.privacy import Names
from common.addresses import absolute_url
from tournaments.access import find_tournament
from tournaments.caching import per_revision, shared_history
from tournaments.display.standings import standings_tables
from tournaments.frame import explains_gone, public_context
from tournaments.history.loading import History
from tournaments.pages.presenters.bracket import brackets, parts_for_the_wall
from tournaments.pages.presenters.cross_table import cross_tables, has_cross_tables
from tournaments.pages.presenters.names import Shown, shown_entries
from tournaments.pages.presenters.progress import progress_of
from tournaments.pages.presenters.rounds import round_table

# What can still be read from the back of a hall.
MOST_CROSS_ROWS = 12


@require_safe
@explains_gone("tournaments/gone/tournament.html")
def wall(request: HttpRequest, pk: int) -> HttpResponse:
    def build(names: Names) -> HttpResponse:
        history = shared_history(pk)
        shown = shown_entries(history, names)
        context = public_context(request, history.tournament) | {
            "history": history,
            "shown": shown,
            "progress": progress_of(history),
            "entry_count": len(history.entries),
            **_slides(history, shown),
        }
        return HttpResponse(render_to_string("tournaments/display/wall.html", context))

    return per_revision(request, request.user, pk, build, absolute_url(request, "/"))


@xframe_options_exempt
@csp_replace({"frame-ancestors": None})  # type: ignore[arg-type]
@require_safe
def embed(request: HttpRequest, pk: int) -> HttpResponse:
    """The view that a club embeds in its own site.

    It is always as a visitor sees it, since that site is public, whoever is looking.
    """

    def build(names: Names) -> HttpResponse:
        history = shared_history(pk)
        context = public_context(request, history.tournament) | {
            "progress": progress_of(history),
            "entry_count": len(history.entries),
            "tables": standings_tables(history, shown_entries(history, names)),
        }
        return HttpResponse(render_to_string("tournaments/display/embed.html", context))

    return per_revision(request, AnonymousUser(), pk, build)


@require_safe
def share(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = find_tournament(pk)
    source = absolute_url(
        request, f"{reverse('tournament-embed', args=[pk])}?lang={get_language()}"
    )
    frame = '<iframe src="{}" title="{}" width="100%" height="600"></iframe>'
    context = public_context(request, tournament) | {
        "embed_code": format_html(frame, source, tournament.name),
        "last_round": tournament.rounds.count(),
        "organises": can_organise(request.user, tournament.club),
    }
    return render(request, "tournaments/display/share.html", context)


def _slides(history: History, shown: dict[int, Shown]) -> dict[str, Any]:
    tournament = history.tournament
    if tournament.is_open:
        return {"entries": [entry for entry in shown.values() if not entry.withdrawn]}
    slides: dict[str, Any] = {}
    if not tournament.is_finished:
        slides["round"] = round_table(history, shown, history.round_in_view)
        if history.awaited and not tournament.is_automatic:
            slides["started_at"] = tournament.rules.sitting(history.rounds[-1])
    if tournament.bracket_size:
        slides["brackets"] = parts_for_the_wall(brackets(history, shown))
        slides["tables"] = standings_tables(history, shown)[:1] if tournament.is_finished else []
        return slides
    if history.last_round > 1 or progress_of(history).done or tournament.is_finished:
        slides["tables"] = standings_tables(history, shown)
    if has_cross_tables(history):
        crosses = cross_tables(history, shown)
        slides["crosses"] = [table for table in crosses if len(table.rows) <= MOST_CROSS_ROWS]
    return slides

"""Pages to print: pairings, score slips and standings."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from clubs.access import require_organiser
from clubs.privacy import FULL_NAMES, names_for
from common.addresses import absolute_url
from common.names import search_key
from engine.scoring import DEAL_POINTS
from tournaments.access import find_tournament
from tournaments.caching import is_personal, per_revision, shared_history
from tournaments.display.standings import standings_tables
from tournaments.frame import public_context
from tournaments.history.loading import History
from tournaments.models import Tournament
from tournaments.pages.presenters.bracket import brackets, parts_that_fit
from tournaments.pages.presenters.cross_table import cross_tables, has_cross_tables
from tournaments.pages.presenters.names import Shown, shown_entries
from tournaments.pages.presenters.progress import progress_of
from tournaments.pages.presenters.rounds import round_table
from tournaments.results.queries import tables_of

DEALS_ACROSS = 9
MOST_SLIP_LINES = 3
# With more tables than this, finding one's name needs a list in alphabetical order.
MOST_TABLES_UNINDEXED = 12
# What fits across a sheet.
MOST_CROSS_ROWS = 12


def _shared_by_visitors(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def shared(request: HttpRequest, pk: int, **url: int) -> HttpResponse:
        if is_personal(request):
            return view(request, pk, **url)
        site = absolute_url(request, "/")
        return per_revision(request, request.user, pk, lambda _: view(request, pk, **url), site)

    return shared


@require_safe
@_shared_by_visitors
def pairings(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    history, shown, context = _read(request, pk, number)
    table = round_table(history, shown, number)
    seats = [
        (f"{entry.name} ({entry.number})" if entry.called else entry.name, row.table, side)
        for row in table.rows
        for side, entries in (("NS", row.ns), ("EW", row.ew))
        for entry in entries
    ]
    index = sorted(seats, key=lambda seat: search_key(seat[0]))
    context |= {"round": table, "index": index if len(table.rows) > MOST_TABLES_UNINDEXED else []}
    return render(request, "tournaments/display/pairings.html", context)


@login_required
@require_safe
def slips(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    require_organiser(request.user, find_tournament(pk).club)
    history, _shown, context = _read(request, pk, number)
    if history.tournament.is_automatic:
        raise Http404
    tables = tables_of(history, history.pairings_of(number), FULL_NAMES)
    deals = range(1, _deals_on_a_slip(history.tournament, number) + 1)
    context |= {
        "slips": [
            (t, absolute_url(request, reverse("match-slip", args=[t.match]))) for t in tables
        ],
        "whole": DEAL_POINTS * (history.tournament.deals_per_match or 0),
        "lines": [deals[at : at + DEALS_ACROSS] for at in range(0, len(deals), DEALS_ACROSS)],
    }
    return render(request, "tournaments/display/slips.html", context)


@require_safe
@_shared_by_visitors
def standings(request: HttpRequest, pk: int) -> HttpResponse:
    history, shown, context = _read(request, pk)
    crosses = cross_tables(history, shown) if has_cross_tables(history) else []
    context |= {
        "progress": progress_of(history),
        "tables": standings_tables(history, shown),
        "history": history,
        "shown": shown,
        "crosses": [table for table in crosses if len(table.rows) <= MOST_CROSS_ROWS],
        "brackets": parts_that_fit(brackets(history, shown)),
    }
    return render(request, "tournaments/display/standings.html", context)


def _deals_on_a_slip(tournament: Tournament, number: int) -> int:
    if not (deals := tournament.deals_per_match):
        return min(2 * tournament.target - 1, DEALS_ACROSS * MOST_SLIP_LINES)
    may_go_on = tournament.is_bracket_round(number) and deals % 2 == 0
    return deals + may_go_on


def _read(
    request: HttpRequest, pk: int, number: int | None = None
) -> tuple[History, dict[int, Shown], dict[str, Any]]:
    history = shared_history(pk)
    if number is not None and not 1 <= number <= history.last_round:
        raise Http404
    shown = shown_entries(history, names_for(request.user, history.tournament.club))
    return history, shown, public_context(request, history.tournament) | {"number": number}

"""A page for each player and each team."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from clubs.access import can_organise
from clubs.models import Player, Team
from ratings.rankings.career import RECENT_MATCHES, Career
from sixtyfive.people.career_events import by_event

PAGE_SIZE = 25
RECORDS_LISTED = 30


@require_safe
def player_page(request: HttpRequest, pk: int) -> HttpResponse:
    player = get_object_or_404(Player.objects.select_related("club", "bot_version"), pk=pk)
    if player.merged_into_id:
        return redirect("player", player.merged_into_id)
    return _page(request, Career(request.user, player))


@require_safe
def team_page(request: HttpRequest, pk: int) -> HttpResponse:
    team = get_object_or_404(Team.objects.select_related("a__club", "b"), pk=pk)
    return _page(request, Career(request.user, team))


def _page(request: HttpRequest, career: Career) -> HttpResponse:
    club, row = career.club, career.row
    outings: Any = career.outings
    page = Paginator(outings, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "career": career,
        "row": row,
        "club": club,
        "zone": club.zone if club else "UTC",
        "is_team": career.ranking.teams,
        "subject": "team" if career.ranking.teams else "player",
        "page_obj": page,
        "events": by_event(career, list(page.object_list)),
        "partners": career.partners[:RECORDS_LISTED],
        "opponents": career.opponents[:RECORDS_LISTED],
        "recent": RECENT_MATCHES if row.matches > RECENT_MATCHES else None,
        "organises": club and can_organise(request.user, club),
        "noindex": club and not club.indexable,
    }
    return render(request, "sixtyfive/people/career.html", context)

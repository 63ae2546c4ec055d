"""The rankings of a club or of the bots, their download, and how ratings work."""

from datetime import UTC

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from clubs.access import role_in
from clubs.models import Club, Membership
from common.downloads import csv_download
from common.spreadsheets import Cell
from ratings.algorithms.strength import PROVISIONAL_DEVIATION, PROVISIONAL_MATCHES
from ratings.queries.people import find_people
from ratings.queries.ranking import Ranking

PAGE_SIZE = 50
CLUBS_LISTED = 12


def club_or_bots(pk: int | None) -> Club | None:
    return None if pk is None else get_object_or_404(Club, pk=pk)


def _ranking(request: HttpRequest, pk: int | None) -> Ranking:
    return Ranking(request.user, club_or_bots(pk), teams=request.GET.get("of") != "players")


@require_safe
def ranking_page(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    ranking = _ranking(request, pk)
    lines = ranking.search(request.GET.get("q", ""))
    page = Paginator(lines, PAGE_SIZE).get_page(request.GET.get("page"))
    context: dict[str, object] = {
        "ranking": ranking,
        "subject": "team" if ranking.teams else "player",
        "page_obj": page,
        "rows": ranking.rows(list(page)),
        "may_rebuild": request.user.is_superuser,
    }
    if club := ranking.club:
        role = role_in(request.user, club)
        context |= {"club": club, "role": role, "noindex": not club.indexable}
        context["may_rebuild"] = role == Membership.Role.ORGANISER
        return render(request, "ratings/club.html", context)
    clubs = Club.objects.filter(pool__isnull=False).order_by("search", "pk")[:CLUBS_LISTED]
    people = find_people(request.user, request.GET.get("q", ""))
    context |= {"clubs": clubs, "people": people, "noindex": bool(people)}
    return render(request, "ratings/site.html", context)


@require_safe
def ranking_file(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    ranking = _ranking(request, pk)
    zone = ranking.club.zone if ranking.club else UTC
    table: list[list[Cell]] = [
        [
            *(_("Rank"), _("Name"), _("Rating"), _("Deviation"), _("Matches"), _("Wins")),
            *(_("Change in 30 days"), _("Last played"), _("Provisional"), _("Inactive")),
        ]
    ]
    for row in ranking.rows(ranking.lines):
        change = None if row.month_change is None else round(row.month_change)
        day = row.last_played.astimezone(zone).date() if row.last_played else None
        figures = round(row.rating), round(row.deviation), row.matches, row.wins, change, day
        table.append([row.rank, row.name, *figures, int(row.provisional), int(row.inactive)])
    return csv_download("team-ratings" if ranking.teams else "player-ratings", table)


@require_safe
def explanation_page(request: HttpRequest) -> HttpResponse:
    context = {"deviation": round(PROVISIONAL_DEVIATION), "matches": PROVISIONAL_MATCHES}
    return render(request, "ratings/explanation.html", context)

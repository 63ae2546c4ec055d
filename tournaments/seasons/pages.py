"""A season's table, and the organiser's form for its rules."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from clubs.access import can_organise, require_organiser
from clubs.models import Club
from clubs.privacy import names_for
from common.forms import posted, refusal_as_message, refusal_on_form
from common.listing import Search
from tournaments.actions.seasons import create_season, delete_season, update_season
from tournaments.models import Season
from tournaments.seasons.export import export_season
from tournaments.seasons.form import SeasonForm
from tournaments.seasons.queries import table_of, tournaments_of

PAGE_SIZE = 200


def find_season(pk: int) -> Season:
    return get_object_or_404(Season.objects.select_related("club"), pk=pk)


@require_safe
def season_page(request: HttpRequest, pk: int) -> HttpResponse:
    season = find_season(pk)
    names = names_for(request.user, season.club)
    tournaments = tournaments_of(season)
    table = [(row, row.name(names)) for row in table_of(season, tournaments)]
    search = Search(request.GET.get("q", ""))
    found = [(row, name) for row, name in table if search.matches(name)]
    context = {
        "season": season,
        "club": season.club,
        "tournaments": tournaments,
        "decimals": "2u" if season.adds_up == Season.AddsUp.AVERAGES else "0u",
        "has_results": bool(table),
        "page_obj": Paginator(found, PAGE_SIZE).get_page(request.GET.get("page")),
        "can_organise": can_organise(request.user, season.club),
        "noindex": not season.club.indexable,
    }
    return render(request, "tournaments/seasons/season.html", context)


@login_required
def new_season(request: HttpRequest, club_id: int) -> HttpResponse:
    club = get_object_or_404(Club, pk=club_id)
    # A club keeps its scale of points from year to year.
    last = club.seasons.first() or Season()
    rules = Season(club=club, points=last.points, other_points=last.other_points, best=last.best)
    rules.adds_up, rules.by = last.adds_up, last.by
    return _season_form(request, rules)


@login_required
def edit_season(request: HttpRequest, pk: int) -> HttpResponse:
    return _season_form(request, find_season(pk))


def _season_form(request: HttpRequest, season: Season) -> HttpResponse:
    actor = require_organiser(request.user, season.club)
    form = SeasonForm(season, posted(request))
    if form.is_valid():
        with refusal_on_form(form):
            if season.pk:
                return redirect(update_season(actor, season, **form.changes()))
            return redirect(create_season(actor, season.club, **form.values()))
    context = {"form": form, "season": season, "club": season.club}
    return render(request, "tournaments/seasons/form.html", context)


@login_required
def remove_season(request: HttpRequest, pk: int) -> HttpResponse:
    season = find_season(pk)
    actor = require_organiser(request.user, season.club)
    if request.method == "POST":
        with refusal_as_message(request):
            delete_season(actor, season)
            messages.success(request, _("The season has been deleted."))
        return redirect(season.club)
    context = {
        "title": _("Delete the season “%(name)s”?") % {"name": season.name},
        "text": _("Its table goes. Its tournaments and their results stay."),
        "action": _("Delete the season"),
        "cancel_url": season.get_absolute_url(),
    }
    return render(request, "confirm.html", context)


@require_safe
def season_file(request: HttpRequest, pk: int, file_type: str) -> HttpResponse:
    season = find_season(pk)
    return export_season(season, file_type, names_for(request.user, season.club))

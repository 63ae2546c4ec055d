"""What the organiser's pages share: who may see them, and how they answer."""

from collections.abc import Callable
from functools import wraps

from django.contrib.auth.decorators import login_required
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from clubs.access import require_organiser
from common.forms import render_form
from tournaments.finding import find_entry, find_tournament
from tournaments.models import Tournament

Page = Callable[..., HttpResponse]


def organiser_page(view: Page) -> Page:
    """Restrict a view to organisers. It gets the organiser and the tournament in place of `pk`."""

    @wraps(view)
    def checked(request: HttpRequest, pk: int, **more: int) -> HttpResponse:
        try:
            tournament = find_tournament(pk)
        except Http404:
            return render(request, "tournaments/gone/tournament.html", status=404)
        return view(request, require_organiser(request.user, tournament.club), tournament, **more)

    return login_required(checked)


def entry_page(view: Page) -> Page:
    """Restrict a view to organisers. It gets the organiser and the entry in place of `pk`."""

    @wraps(view)
    def checked(request: HttpRequest, pk: int, **more: int) -> HttpResponse:
        entry = find_entry(pk)
        return view(request, require_organiser(request.user, entry.tournament.club), entry, **more)

    return login_required(checked)


def explains_gone(template: str) -> Callable[[Page], Page]:
    """Answer a view's 404 with a template that says why, such as for a round that was undone."""

    def decorate(view: Page) -> Page:
        @wraps(view)
        def explained(request: HttpRequest, **arguments: object) -> HttpResponse:
            try:
                return view(request, **arguments)
            except Http404:
                return render(request, template, status=404)

        return explained

    return decorate


def show(
    request: HttpRequest, template: str, tournament: Tournament, /, **more: object
) -> HttpResponse:
    context = {"tournament": tournament, "club": tournament.club, "noindex": True, **more}
    with timezone.override(tournament.club.zone):
        if isinstance(form := context.pop("form", None), BaseForm):
            return render_form(request, template, form, **context)
        return render(request, template, context)


def ask(request: HttpRequest, **question: object) -> HttpResponse:
    return render(request, "confirm.html", {"noindex": True, **question})


def to_control(tournament: Tournament) -> HttpResponse:
    return redirect("tournament-control", tournament.pk)

"""Creating a tournament, changing its options and deleting it."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubs.access import require_organiser
from clubs.models import Club, User
from common.refusals import posted, refusal_as_message, refusal_on_form
from games.models import Kind, Match
from tournaments.actions import setup
from tournaments.contests import organiser_pages as contests
from tournaments.finding import find_tournament
from tournaments.formats.registry import USUAL
from tournaments.history.progress import matches_of
from tournaments.models import Tournament
from tournaments.pages.organiser.frame import ask, organiser_page, show, to_control
from tournaments.pages.organiser.options_form import OptionsForm
from tournaments.pages.organiser.starting_points import STARTING_POINTS
from tournaments.telling import tell


@login_required
def new_page(request: HttpRequest, pk: int) -> HttpResponse:
    club = get_object_or_404(Club, pk=pk)
    actor = require_organiser(request.user, club)
    start = request.GET.get("start", "")
    blank = Tournament(club=club, **STARTING_POINTS.get(start, STARTING_POINTS[""]).options)
    if request.GET.get("kind") == Kind.BOTS:
        blank.kind, blank.format = Kind.BOTS, USUAL[Kind.BOTS]
        blank.matches_per_pairing = setup.DEFAULT_MATCHES_PER_PAIRING
        blank.self_registration = True
    form = OptionsForm(posted(request), blank)
    if form.is_valid():
        with refusal_on_form(form):
            tournament = setup.create_tournament(actor, club, kind=blank.kind, **form.options())
            return redirect("tournament-desk", tournament.pk)
    return show(request, "organiser/new", blank, form=form, start=start, starts=STARTING_POINTS)


@organiser_page
def settings_page(request: HttpRequest, actor: User, tournament: Tournament) -> HttpResponse:
    if tournament.rules.takes_submissions:
        return contests.settings_page(request, actor, tournament)
    form = OptionsForm(posted(request), tournament)
    if form.is_valid():
        with refusal_on_form(form):
            # A copy, so that the page does not show options that were refused.
            also = setup.update_tournament(actor, find_tournament(tournament.pk), **form.options())
            messages.success(request, _("The settings are saved."))
            tell(request, also)
            return to_control(tournament)
    return show(request, "organiser/settings", tournament, form=form)


@organiser_page
def delete_page(request: HttpRequest, actor: User, tournament: Tournament) -> HttpResponse:
    back = reverse("tournament-settings", args=[tournament.pk])
    if request.method == "POST":
        with refusal_as_message(request):
            setup.delete_tournament(actor, tournament)
            messages.success(request, _("%(name)s is deleted.") % {"name": tournament.name})
            return redirect(tournament.club)
        return redirect(back)
    entries, rounds = tournament.entries.count(), tournament.rounds.count()
    results = matches_of(tournament).filter(status=Match.Status.FINISHED).count()
    lines = [
        (ngettext("%(count)d entry", "%(count)d entries", entries), entries),
        (ngettext("%(count)d round", "%(count)d rounds", rounds), rounds),
        (ngettext("%(count)d result", "%(count)d results", results), results),
    ]
    return ask(
        request,
        title=_("Delete %(name)s?") % {"name": tournament.name},
        text=_("This cannot be undone. The ratings forget its matches; its players stay."),
        removes=[line % {"count": count} for line, count in lines if count],
        action=_("Delete the tournament"),
        cancel_url=back,
    )

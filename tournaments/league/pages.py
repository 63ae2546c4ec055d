"""A league's list of fixtures, and the pages on which an organiser or a team arranges one."""

from itertools import groupby
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from clubs.access import require_organiser
from clubs.models import User
from clubs.privacy import FULL_NAMES, names_for
from clubs.throttling import actor_of
from common.forms import posted, refusal_as_message, refusal_on_form
from games.scoring.wording import Result
from tournaments.display.pages import live_page
from tournaments.display.rounds import Shown
from tournaments.entries.actions import as_registrant_may_name
from tournaments.entries.known_players import KnownPlayers
from tournaments.frame import ask, explains_gone, organiser_page, private_page, show, to_control
from tournaments.history.loading import History
from tournaments.league import actions
from tournaments.league.fixtures import Fixture, days_in_words, fixture_of, fixtures_of
from tournaments.league.format import is_league
from tournaments.league.forms import AppointmentForm, ContactForm, DaysForm, ReserveForm
from tournaments.models import Entry, Tournament
from tournaments.rounds.actions import undo_round


@live_page("tournaments/league/fixtures.html")
def fixture_list(history: History, shown: dict[int, Shown]) -> dict[str, Any]:
    if not is_league(history.tournament):
        raise Http404
    rounds = []
    for round, own in groupby(fixtures_of(history.tournament), key=lambda one: one.round):
        rows = [
            {
                "fixture": fixture,
                "host": shown[fixture.host.pk],
                "guest": shown[fixture.guest.pk],
                "result": Result.of_match(fixture.match) if fixture.match.is_finished else None,
            }
            for fixture in own
            if fixture.host.pk in shown and fixture.guest.pk in shown
        ]
        byes = [shown[pk] for pk in history.byes_of(round.number)]
        rounds.append(
            {"number": round.number, "days": days_in_words(round), "rows": rows, "byes": byes}
        )
    return {"rounds": rounds}


def take_back_page(request: HttpRequest, actor: User, tournament: Tournament) -> HttpResponse:
    if request.method == "POST":
        with refusal_as_message(request):
            undo_round(actor, tournament, 1)
            messages.success(request, _("The fixtures are taken back."))
        return to_control(tournament)
    return ask(
        request,
        title=_("Take the fixtures back?"),
        text=_("You can then change the entries and publish again. No match may have a result."),
        removes=[_("Every fixture, with the times that were agreed")],
        action=_("Take the fixtures back"),
        cancel_url=reverse("tournament-control", args=[tournament.pk]),
    )


@login_required
@explains_gone("tournaments/results/match_gone.html")
def move_page(request: HttpRequest, pk: int) -> HttpResponse:
    actor, fixture = _organised(request, pk)
    form = AppointmentForm(posted(request), fixture, needs_time=False)
    if form.is_valid():
        with refusal_on_form(form):
            actions.schedule(actor, fixture.match, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return to_control(fixture.tournament)
    context = {"fixture": fixture, "title": fixture.title(FULL_NAMES), "form": form}
    return show(request, "tournaments/league/move.html", fixture.tournament, **context)


@login_required
@explains_gone("tournaments/results/match_gone.html")
def reserve_page(request: HttpRequest, pk: int) -> HttpResponse:
    actor, fixture = _organised(request, pk)
    match, tournament = fixture.match, fixture.tournament
    known = KnownPlayers(tournament.club)
    form = ReserveForm(posted(request), [*match.ns.players, *match.ew.players], FULL_NAMES)
    if form.is_valid():
        with refusal_on_form(form):
            coming = known.find(form.cleaned_data["coming"])
            actions.field_reserve(actor, match, form.leaving_player(), coming)
            messages.success(request, _("Saved."))
            return to_control(tournament)
    back = reverse("match-move", args=[pk])
    return show(
        request,
        "tournaments/league/reserve.html",
        tournament,
        form=form,
        back=back,
        options=known.options(),
    )


@login_required
@explains_gone("tournaments/results/match_gone.html")
@require_POST
def remind_page(request: HttpRequest, pk: int) -> HttpResponse:
    actor, fixture = _organised(request, pk)
    with refusal_as_message(request):
        mails = actions.remind(actor, fixture.match)
        message = ngettext(
            "The reminder is on both teams' pages, and goes to %(count)d address by mail.",
            "The reminder is on both teams' pages, and goes to %(count)d addresses by mail.",
            mails,
        )
        no_mail = _("The reminder is on both teams' pages. Neither gets mail, so tell them too.")
        messages.success(request, message % {"count": mails} if mails else no_mail)
    return to_control(fixture.tournament)


@organiser_page
def days_page(
    request: HttpRequest, actor: User, tournament: Tournament, number: int
) -> HttpResponse:
    round = get_object_or_404(tournament.rounds, number=number)
    initial = {"starts_on": round.starts_on, "ends_on": round.ends_on}
    form = DaysForm(posted(request), initial=initial)
    if form.is_valid():
        with refusal_on_form(form):
            actions.set_round_days(actor, tournament, number, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return to_control(tournament)
    return show(request, "tournaments/league/days.html", tournament, form=form, number=number)


def _organised(request: HttpRequest, pk: int) -> tuple[User, Fixture]:
    fixture = fixture_of(pk)
    if fixture is None:
        raise Http404
    return require_organiser(request.user, fixture.tournament.club), fixture


@private_page
def propose_page(request: HttpRequest, entry: Entry, match: int) -> HttpResponse:
    """Propose a time for a match. Proposing what the opponents have proposed accepts it."""
    if (fixture := _own_fixture(request, entry, match)) is None:
        return redirect(entry.private_path)
    form = AppointmentForm(posted(request), fixture, needs_time=True)
    if form.is_valid() and "accept" in request.POST:
        with refusal_as_message(request):
            seen = form.cleaned_data
            actions.propose(actor_of(request), fixture.match, entry, **seen, accepts=True)
            messages.success(request, _("The time and place are agreed."))
        return redirect(entry.private_path)
    if form.is_valid():
        with refusal_on_form(form):
            if actions.propose(actor_of(request), fixture.match, entry, **form.cleaned_data):
                messages.success(request, _("The time and place are agreed."))
            else:
                messages.success(request, _("Your proposal now waits for your opponents."))
            return redirect(entry.private_path)
    title = fixture.title(names_for(request.user, entry.tournament.club))
    context = {"entry": entry, "fixture": fixture, "title": title, "form": form}
    return show(request, "tournaments/league/propose.html", entry.tournament, **context)


@private_page
def own_reserve_page(request: HttpRequest, entry: Entry, match: int) -> HttpResponse:
    if (fixture := _own_fixture(request, entry, match)) is None:
        return redirect(entry.private_path)
    tournament = entry.tournament
    names = names_for(request.user, tournament.club)
    known = KnownPlayers(tournament.club) if names == FULL_NAMES else None
    team = fixture.match.ns if entry == fixture.host else fixture.match.ew
    form = ReserveForm(posted(request), list(team.players), names)
    if form.is_valid():
        with refusal_on_form(form):
            actor, typed = actor_of(request), form.cleaned_data["coming"]
            coming = known.find(typed) if known else typed
            (coming,) = as_registrant_may_name(actor, tournament, [coming])
            actions.field_reserve(actor, fixture.match, form.leaving_player(), coming, entry)
            messages.success(request, _("The reserve will play this match, and be rated for it."))
            return redirect(entry.private_path)
    context = {"back": entry.private_path, "options": known.options() if known else []}
    return show(
        request, "tournaments/league/reserve.html", tournament, entry=entry, form=form, **context
    )


@private_page
def contact_page(request: HttpRequest, entry: Entry) -> HttpResponse:
    form = ContactForm(posted(request), initial={"shared_contact": entry.shared_contact})
    if form.is_valid():
        with refusal_on_form(form):
            actions.share_contact(actor_of(request), entry, form.cleaned_data["shared_contact"])
            messages.success(request, _("Saved."))
            return redirect(entry.private_path)
    return show(
        request, "tournaments/league/contact.html", entry.tournament, entry=entry, form=form
    )


@private_page
def stop_mail_page(request: HttpRequest, entry: Entry) -> HttpResponse:
    """Offer to stop the mail.

    Opening it changes nothing, because mail programs open links by themselves.
    """
    if request.method == "POST":
        with refusal_as_message(request):
            actions.stop_reminders(actor_of(request), entry)
            messages.success(request, _("You will get no more of these mails."))
        return redirect(entry.private_path)
    title, action = _("Stop the mail about your matches?"), _("Stop the mail")
    return ask(request, title=title, action=action, cancel_url=entry.private_path)


def _own_fixture(request: HttpRequest, entry: Entry, match: int) -> Fixture | None:
    fixture = fixture_of(match)
    if fixture is None or not fixture.side_of(entry):
        messages.warning(request, _("The pairings have changed. Check your table below."))
    elif fixture.match.is_finished:
        messages.info(request, _("This result is already in. Ask the organiser to correct it."))
    else:
        return fixture
    return None

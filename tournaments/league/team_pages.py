"""What a team does about its fixtures, from its private link."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from clubs.privacy import FULL_NAMES, names_for
from clubs.throttling import actor_of
from common.forms import posted, refusal_as_message, refusal_on_form
from tournaments.entries.actions import as_registrant_may_name
from tournaments.entries.known_players import KnownPlayers
from tournaments.frame import ask, private_page, show
from tournaments.league import actions
from tournaments.league.fixtures import Fixture, fixture_of
from tournaments.league.forms import AppointmentForm, ContactForm, ReserveForm
from tournaments.models import Entry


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
def reserve_page(request: HttpRequest, entry: Entry, match: int) -> HttpResponse:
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

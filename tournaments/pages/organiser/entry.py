"""One entry: its details, its players, and leaving the tournament."""

from collections.abc import Sequence

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from clubs.access import can_organise
from clubs.models import Player, User
from clubs.privacy import names_for
from common.addresses import absolute_url
from common.forms import posted, refusal_as_message, refusal_on_form
from tournaments.access import find_entry, require_withdrawer
from tournaments.actions import attendance, entry_changes
from tournaments.consequences import Consequence
from tournaments.details import known_affiliations
from tournaments.frame import ask, entry_page, public_context, sentences_of, show, tell
from tournaments.history.departure import departure_of, may_still_leave
from tournaments.history.loading import History
from tournaments.models import Entry, Place
from tournaments.namesakes import check_name_is_free
from tournaments.pages.entering.known_players import KnownPlayers
from tournaments.pages.organiser.entry_form import EntryForm, ReplacementForm, StandInForm


@entry_page
def edit_page(request: HttpRequest, actor: User, entry: Entry) -> HttpResponse:
    form = EntryForm(posted(request), entry)
    if form.is_valid():
        with refusal_on_form(form):
            check_name_is_free(entry.tournament, form.changes().get("name", ""), entry)
            # A copy, so that the page does not show changes that were refused.
            changed = find_entry(entry.pk)
            also = entry_changes.update_entry(actor, changed, **form.changes())
            return _done(request, changed, _("%(entry)s is saved."), also)
    return show(
        request,
        "tournaments/organiser/entry.html",
        entry.tournament,
        form=form,
        entry=entry,
        may_leave=not entry.tournament.is_finished
        or may_still_leave(History.of(entry.tournament), entry.pk),
        affiliations=known_affiliations(entry.tournament),
        link=absolute_url(request, entry.private_path),
        is_local=public_context(request, entry.tournament)["is_local"],
        was_paired=entry.places.exclude(state=Place.State.ABSENT).exists(),
    )


@entry_page
def replace_page(request: HttpRequest, actor: User, entry: Entry) -> HttpResponse:
    if entry.tournament.for_bots:
        raise Http404
    form, known = ReplacementForm(posted(request), entry), KnownPlayers(entry.tournament.club)
    if form.is_valid():
        given = form.cleaned_data
        leaving = next(player for player in entry.players if player.pk == given["leaving"])
        coming = Player(name=given["coming"]) if given["is_new"] else known.find(given["coming"])
        with refusal_on_form(form):
            changed, from_round = find_entry(entry.pk), given.get("from_round")
            also = entry_changes.replace_player(actor, changed, leaving, coming, from_round)
            return _done(request, changed, _("%(entry)s is saved."), also)
    context = {"form": form, "entry": entry, "options": known.options()}
    return show(request, "tournaments/organiser/replace.html", entry.tournament, **context)


@login_required
def withdraw_page(request: HttpRequest, pk: int) -> HttpResponse:
    entry = find_entry(pk)
    actor, tournament = require_withdrawer(request.user, entry), entry.tournament
    organises = can_organise(actor, tournament.club)
    after = "tournament-desk" if organises else "tournament-register"
    facts = {"entry": entry.label(names_for(actor, tournament.club))}
    history = History.of(tournament)
    departure = departure_of(history, entry.pk)
    form = StandInForm(posted(request), [history.entries[pk] for pk in departure.stand_ins])
    if form.is_valid() or entry.withdrawn:
        with refusal_as_message(request):
            also = [] if entry.withdrawn else attendance.withdraw(actor, entry, form.stand_in())
            messages.success(request, _("%(entry)s has withdrawn.") % facts)
            tell(request, also)
        return redirect(after, tournament.pk)
    before_start = _("It will not be paired. An organiser can bring it back.")
    question = {
        "title": _("Withdraw %(entry)s?") % facts,
        "text": before_start if tournament.is_open else tournament.rules.words.withdrawing,
        "follows": sentences_of(departure.consequences),
        "has_stand_ins": bool(departure.stand_ins),
        "action": _("Withdraw"),
        "cancel_url": reverse(after, args=[tournament.pk]),
    }
    return show(request, "tournaments/organiser/withdraw.html", tournament, form=form, **question)


@entry_page
@require_POST
def reinstate_page(request: HttpRequest, actor: User, entry: Entry) -> HttpResponse:
    with refusal_as_message(request):
        also = attendance.reinstate(actor, entry)
        return _done(request, entry, str(entry.tournament.rules.words.reinstated), also)
    return redirect("entry-edit", entry.pk)


@entry_page
def remove_page(request: HttpRequest, actor: User, entry: Entry) -> HttpResponse:
    back = reverse("entry-edit", args=[entry.pk])
    if request.method == "POST":
        with refusal_as_message(request):
            entry_changes.remove_entry(actor, entry)
            return _done(request, entry, _("%(entry)s is removed."))
        return redirect(back)
    return ask(
        request,
        title=_("Remove %(entry)s?") % {"entry": entry},
        text=_("This is for an entry made by mistake. Its players stay in the club."),
        removes=[_("the entry, and its private link")],
        action=_("Remove the entry"),
        cancel_url=back,
    )


def _done(
    request: HttpRequest, entry: Entry, message: str, also: Sequence[Consequence] = ()
) -> HttpResponse:
    messages.success(request, message % {"entry": entry})
    tell(request, also)
    return redirect("tournament-desk", entry.tournament_id)

"""A team registers itself, or an author enters a bot."""

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from clubs.access import can_organise
from clubs.models import User
from clubs.privacy import FULL_NAMES, names_for
from clubs.throttling import address_of
from common.names import name_key
from common.refusals import posted, refusal_on_form
from tournaments.actions.entries import enter_bots, register
from tournaments.actions.namesakes import check_name_is_free
from tournaments.finding import find_tournament
from tournaments.models import Tournament
from tournaments.pages.entering.forms import BotsForm, PeopleForm
from tournaments.pages.entering.known_players import KnownPlayers
from tournaments.pages.organiser.frame import show

LINKS_REMEMBERED = 20


def register_page(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = find_tournament(pk)
    return (_enter_bots if tournament.for_bots else _register_people)(request, tournament)


def _register_people(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    sees_names = names_for(request.user, tournament.club) == FULL_NAMES
    known = KnownPlayers(tournament.club) if sees_names else None
    form = PeopleForm(posted(request), tournament, known)
    tokens = request.session.get("entry_links", [])
    own = list(tournament.entries.with_players().filter(token__in=tokens).order_by("pk"))
    if form.is_valid():
        typed = {name_key(str(player)) for player in form.players()}
        for entry in own:
            if typed == {player.key for player in entry.players}:
                return redirect(entry.private_path)
        with refusal_on_form(form):
            actor = request.user if isinstance(request.user, User) else None
            name = form.cleaned_data.get("name", "")
            check_name_is_free(tournament, name)
            entry = register(actor, tournament, form.players(), name, address_of(request))
            request.session["entry_links"] = [*tokens, entry.token][-LINKS_REMEMBERED:]
            messages.success(request, _("You are registered. Keep this page: it is your link."))
            return redirect(entry.private_path)
    options = known.options() if known else []
    return show(request, "entering/register", tournament, form=form, own=own, options=options)


def _enter_bots(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    if not isinstance(user := request.user, User):
        return redirect_to_login(request.get_full_path())
    form = BotsForm(posted(request), user, can_organise(user, tournament.club))
    if form.is_valid():
        with refusal_on_form(form):
            check_name_is_free(tournament, form.cleaned_data["name"])
            entry = enter_bots(user, tournament, form.versions(), form.cleaned_data["name"])
            messages.success(request, _("%(entry)s is entered.") % {"entry": entry})
            return redirect(request.path)
    own = tournament.entries.with_players().filter(registered_by=user).order_by("pk")
    return show(request, "entering/enter_bots", tournament, form=form, own=own)

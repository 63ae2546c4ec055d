"""The desk: adding entries, checking them in, and seeding them."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from clubs.models import User
from common.forms import EditForm, NumberField, posted, refusal_as_message, refusal_on_form
from tournaments.access import entries_of
from tournaments.actions.entries import add_entry, enter_bots
from tournaments.actions.entry_changes import check_in_all, set_seeding, update_entry
from tournaments.details import known_affiliations
from tournaments.frame import entry_page, organiser_page, show, tell, to_control
from tournaments.history.loading import History
from tournaments.models import Entry, Tournament
from tournaments.namesakes import check_name_is_free
from tournaments.pages.entering.forms import BotsForm, DeskForm
from tournaments.pages.entering.known_players import KnownPlayers
from tournaments.pages.organiser.twins import possible_twins


@organiser_page
def entries_page(request: HttpRequest, actor: User, tournament: Tournament) -> HttpResponse:
    known = KnownPlayers(tournament.club)
    form = (
        BotsForm(posted(request), tournament, actor, is_organiser=True)
        if tournament.for_bots
        else DeskForm(posted(request), tournament, known)
    )
    if form.is_valid():
        with refusal_on_form(form):
            entry = _add(actor, tournament, form)
            _announce(request, entry)
            tell(request, entry.consequences)
            if not tournament.for_bots:
                _warn_of_near_names(request, known, entry)
            return redirect(request.path) if tournament.is_open else to_control(tournament)
    entries = list(tournament.entries.with_players().order_by("-pk"))
    staying = [entry for entry in entries if not entry.withdrawn]
    placed = [entry for entry in staying if not entry.waiting]
    if tournament.is_open and not tournament.for_bots and not form.is_bound:
        form.fields["player1"].widget.attrs["autofocus"] = True
    return show(
        request,
        "tournaments/organiser/entries.html",
        tournament,
        form=form,
        rows=[(entry, [known.label(p) for p in dict.fromkeys(entry.players)]) for entry in entries],
        twins=possible_twins(tournament, staying, known),
        entered=len(placed),
        checked_in=sum(entry.checked_in for entry in placed),
        affiliations=known_affiliations(tournament),
        options=known.options(but={player.pk for entry in staying for player in entry.players}),
    )


@entry_page
@require_POST
def check_in_page(request: HttpRequest, actor: User, entry: Entry) -> HttpResponse:
    desk = reverse("tournament-desk", args=[entry.tournament_id])
    with refusal_as_message(request):
        checked_in = request.POST.get("checked_in") == "yes"
        tell(request, update_entry(actor, entry, checked_in=checked_in))
        return redirect(f"{desk}#entry-{entry.pk}")
    return redirect(desk)


@organiser_page
@require_POST
def check_in_all_page(request: HttpRequest, actor: User, tournament: Tournament) -> HttpResponse:
    with refusal_as_message(request):
        check_in_all(actor, tournament)
        messages.success(request, _("Everyone is checked in."))
    return redirect("tournament-desk", tournament.pk)


@organiser_page
def seeding_page(request: HttpRequest, actor: User, tournament: Tournament) -> HttpResponse:
    entries = [entry for entry in History.of(tournament).entries.values() if not entry.withdrawn]
    places = {f"seed{entry.pk}": place for place, entry in enumerate(entries, 1)}
    form = EditForm(posted(request), initial=places)
    for name, entry in zip(places, entries, strict=True):
        form.fields[name] = NumberField(label=str(entry), required=False)

    def order(entry: Entry) -> tuple[int, int]:
        # A number typed over another entry's takes that place, and the other makes room.
        was = places[f"seed{entry.pk}"]
        typed = form.cleaned_data[f"seed{entry.pk}"] or len(entries) + 1
        return typed, typed - was

    if form.is_valid():
        with refusal_on_form(form):
            set_seeding(actor, tournament, [entry.pk for entry in sorted(entries, key=order)])
            messages.success(request, _("The seeding is saved."))
            return redirect(request.path)
    return show(request, "tournaments/organiser/seeding.html", tournament, form=form)


def _add(actor: User, tournament: Tournament, form: BotsForm | DeskForm) -> Entry:
    given = form.cleaned_data
    check_name_is_free(tournament, given.get("name", ""))
    if isinstance(form, BotsForm):
        return enter_bots(actor, tournament, form.versions(), given["name"])
    name, score = given.get("name", ""), given.get("starting_score") or 0
    is_here = given.get("checked_in", False)
    return add_entry(actor, tournament, form.players(), name, score, is_here, form.details())


def _announce(request: HttpRequest, entry: Entry) -> None:
    facts = {"entry": entry, "number": entry.number}
    if entry.waiting:
        message = _("The tournament is full: %(entry)s is on the waiting list.")
        messages.warning(request, message % facts)
    elif entry.tournament.is_large_event:
        messages.success(request, _("%(entry)s is entered, with the number %(number)d.") % facts)
    else:
        messages.success(request, _("%(entry)s is entered.") % facts)


def _warn_of_near_names(request: HttpRequest, known: KnownPlayers, entry: Entry) -> None:
    for player in entry.players:
        if not (alike := known.nearest(player)):
            continue
        # Two players of one tournament cannot be merged.
        if entries_of(alike).filter(tournament=entry.tournament).exists():
            message = _(
                "%(player)s is a new player. If you meant %(known)s, who is already entered, "
                "remove this entry."
            )
        else:
            message = _(
                "%(player)s is a new player. If you meant %(known)s, merge the two under Players."
            )
        messages.warning(request, message % {"player": player, "known": alike})

"""The control page's buttons: pair, undo, the clock, finish and reopen."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from clubs.access import require_admin
from clubs.models import User
from common.errors import Conflict
from common.forms import posted, refusal_as_message
from games.models import Match
from tournaments.actions import ending, rounds
from tournaments.actions.bot_matches import retry_match
from tournaments.features import own_page
from tournaments.frame import ask, organiser_page, show, tell, to_control
from tournaments.history.loading import History
from tournaments.history.progress import matches_of, name_tables
from tournaments.models import Pairing, Tournament


class PairForm(forms.Form):
    number = forms.IntegerField(widget=forms.HiddenInput)
    accept_rematches = forms.BooleanField(required=False, widget=forms.HiddenInput)


@organiser_page
def pair_page(request: HttpRequest, actor: User, tournament: Tournament) -> HttpResponse:
    form = PairForm(posted(request))
    if form.is_valid():
        with refusal_as_message(request):
            try:
                round = rounds.pair_next_round(actor, tournament, **form.cleaned_data)
            except Conflict as refusal:
                if refusal.code != "rematch":
                    raise
                context = {"reason": refusal.message, "number": form.cleaned_data["number"]}
                return show(request, "tournaments/organiser/rematches.html", tournament, **context)
            messages.success(request, tournament.rules.words.paired % {"round": round.number})
            tell(request, round.consequences)
    return to_control(tournament)


@organiser_page
def undo_page(
    request: HttpRequest, actor: User, tournament: Tournament, number: int
) -> HttpResponse:
    if answer := own_page("undo", request, tournament):
        return answer
    facts = {"round": number}
    if request.method == "POST":
        with refusal_as_message(request):
            rounds.undo_round(actor, tournament, number)
            messages.success(request, _("Round %(round)d is undone.") % facts)
        return to_control(tournament)
    tables = Pairing.objects.filter(round__tournament=tournament, round__number=number)
    count = tables.exclude(table=None).count()
    line = ngettext("the pairing of %(count)d table", "the pairings of %(count)d tables", count)
    return ask(
        request,
        title=_("Undo round %(round)d?") % facts,
        text=_("You can then pair it again. A round that has a result cannot be undone."),
        removes=[line % {"count": count}],
        action=_("Undo round %(round)d") % facts,
        cancel_url=reverse("tournament-control", args=[tournament.pk]),
    )


@organiser_page
@require_POST
def clock_page(request: HttpRequest, actor: User, tournament: Tournament) -> HttpResponse:
    with refusal_as_message(request):
        rounds.restart_clock(actor, tournament)
        messages.success(request, _("The round clock has started again."))
    return to_control(tournament)


@organiser_page
def finish_page(request: HttpRequest, actor: User, tournament: Tournament) -> HttpResponse:
    if request.method == "POST":
        with refusal_as_message(request):
            abandon = "abandon" in request.POST
            tell(request, ending.finish_tournament(actor, tournament, abandon_unplayed=abandon))
        return to_control(tournament)
    history = History.of(tournament)
    unpaired = max((tournament.total_rounds or 0) - history.last_round, 0)
    awaited = name_tables(history.awaited)
    voided = history.rounds_voided_by_finishing
    context = {"awaited": awaited, "unpaired": unpaired, "unplayed": voided}
    return show(request, "tournaments/organiser/finish.html", tournament, **context)


@organiser_page
@require_POST
def reopen_page(request: HttpRequest, actor: User, tournament: Tournament) -> HttpResponse:
    with refusal_as_message(request):
        ending.reopen_tournament(actor, tournament)
    return to_control(tournament)


@organiser_page
@require_POST
def retry_page(request: HttpRequest, actor: User, tournament: Tournament) -> HttpResponse:
    require_admin(actor)
    with refusal_as_message(request):
        for match in matches_of(tournament).filter(status=Match.Status.FAILED):
            retry_match(actor, match)
    return to_control(tournament)

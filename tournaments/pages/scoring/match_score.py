"""An organiser enters, corrects, confirms or clears one result."""

from collections.abc import Sequence

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import NON_FIELD_ERRORS
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from clubs.access import can_organise, require_organiser
from clubs.privacy import FULL_NAMES
from common.forms import posted, refusal_as_message, refusal_on_form
from games.scoring.sheets import complete_for
from tournaments.access import own_entry_in
from tournaments.actions.reports import confirm_result
from tournaments.actions.results import clear_result, record_result
from tournaments.consequences import Consequence
from tournaments.features import extend_form
from tournaments.frame import ask, explains_gone, show, tell
from tournaments.models import Leg
from tournaments.pages.scoring.sheet_form import RevisionForm, sheet_form
from tournaments.pages.scoring.tables import Table, leg_of, seen_sheet, table_at


@login_required
@explains_gone("tournaments/scoring/match_gone.html")
def score_page(request: HttpRequest, pk: int) -> HttpResponse:
    leg = leg_of(pk)
    match, tournament = leg.match, leg.pairing.round.tournament
    if not can_organise(request.user, tournament.club) and (
        entry := own_entry_in(match, request.user)
    ):
        return redirect(entry.private_path)
    actor = require_organiser(request.user, tournament.club)
    if tournament.is_automatic:
        return redirect(match)
    table = table_at(leg, FULL_NAMES)
    form = sheet_form(posted(request), table, match, table.sheet, match.revision)
    extend_form("sheet", form, tournament)
    if not (form.is_bound or table.result or table.sheets):
        form.fields["ns"].widget.attrs["autofocus"] = True
    is_stale = False
    if form.is_valid() and "add_up" not in request.POST:
        with refusal_on_form(form):
            revision, played_at = map(form.cleaned_data.get, ("revision", "played_at"))
            also = record_result(actor, match, form.sheet(), revision, played_at)
            return _saved(request, pk, also)
        # A refused action may have left its changes on these objects.
        leg = leg_of(pk)
        table = table_at(leg, FULL_NAMES)
        if is_stale := form.has_error(NON_FIELD_ERRORS, "stale"):
            if table.sheet == complete_for(form.sheet(), match):
                return _saved(request, pk)
            # The page now shows the other result, so saving again replaces it knowingly.
            form.data = {**request.POST.dict(), "revision": leg.match.revision}
    context = {"form": form, "table": table, "is_stale": is_stale, "back": _control_of(leg)}
    return show(request, "tournaments/scoring/match_score.html", tournament, **context)


@login_required
@explains_gone("tournaments/scoring/match_gone.html")
@require_POST
def confirm_page(request: HttpRequest, pk: int) -> HttpResponse:
    leg = leg_of(pk)
    actor = require_organiser(request.user, leg.pairing.round.tournament.club)
    seen = seen_sheet(table_at(leg, FULL_NAMES), request.POST.get("seen", ""))
    with refusal_as_message(request):
        also = confirm_result(actor, leg.match, request.POST.get("side"), seen)
        return _saved(request, pk, also)
    return redirect(_control_of(leg))


@login_required
@explains_gone("tournaments/scoring/match_gone.html")
def clear_page(request: HttpRequest, pk: int) -> HttpResponse:
    leg = leg_of(pk)
    actor = require_organiser(request.user, leg.pairing.round.tournament.club)
    table, back = table_at(leg, FULL_NAMES), reverse("match-score", args=[pk])
    form = RevisionForm(posted(request), initial={"revision": leg.match.revision})
    facts = {"round": table.round, "table": table.number}
    if form.is_valid():
        with refusal_as_message(request):
            also = clear_result(actor, leg.match, form.cleaned_data["revision"])
            messages.success(request, _("Table %(table)d has no result now.") % facts)
            tell(request, also)
            return redirect(_control_of(leg))
        return redirect(back)
    return ask(
        request,
        title=_("Clear the result of round %(round)d, table %(table)d?") % facts,
        text=_("The match goes back to unplayed. Standings and ratings follow."),
        removes=[table.result_words] if table.result else [told.words for told in table.reports],
        action=_("Clear the result"),
        cancel_url=back,
        form=form,
    )


def announce(request: HttpRequest, table: Table) -> None:
    facts = {"table": table.number, "result": table.result_words}
    messages.success(request, _("Table %(table)d: %(result)s") % facts)


def _saved(request: HttpRequest, pk: int, also: Sequence[Consequence] = ()) -> HttpResponse:
    leg = leg_of(pk)
    announce(request, table_at(leg, FULL_NAMES))
    tell(request, also)
    return redirect(_control_of(leg))


def _control_of(leg: Leg) -> str:
    return reverse("tournament-control", args=[leg.pairing.round.tournament_id])

"""An organiser's score pages: one result, or a pile of slips typed in any order."""

import re
from collections.abc import Sequence

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from clubs.access import can_organise, require_organiser
from clubs.models import User
from clubs.privacy import FULL_NAMES, names_for
from common.forms import NumberField, posted, refusal_as_message, refusal_on_form
from engine.scoring import DEAL_POINTS
from games.scoring.sheets import Score, Sheet, both_totals, complete_for
from tournaments.access import own_entry_in
from tournaments.caching import shared_history
from tournaments.consequences import Consequence
from tournaments.features import extend_form
from tournaments.frame import (
    ask,
    explains_gone,
    organiser_page,
    remembered_entries,
    show,
    tell,
    to_control,
)
from tournaments.models import Leg, Tournament
from tournaments.results.actions import clear_result, confirm_result, record_result
from tournaments.results.forms import RevisionForm, sheet_form
from tournaments.results.queries import Table, leg_of, seen_sheet, table_at, tables_of


@login_required
@explains_gone("tournaments/results/match_gone.html")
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
    return show(request, "tournaments/results/match_score.html", tournament, **context)


@login_required
@explains_gone("tournaments/results/match_gone.html")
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
@explains_gone("tournaments/results/match_gone.html")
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


class SlipForm(forms.Form):
    table = NumberField(label=gettext_lazy("Table"))
    ns = NumberField(label=gettext_lazy("NS victory points"), required=False)
    ew = NumberField(label=gettext_lazy("EW victory points"), required=False)
    deals = forms.CharField(
        label=gettext_lazy("Or the points of NS in each deal"),
        help_text=gettext_lazy("With a space or + between them: 36 29 41 35 33"),
        required=False,
        max_length=400,
        widget=forms.TextInput({"inputmode": "tel", "autocomplete": "off"}),
    )
    time_called = forms.BooleanField(
        label=gettext_lazy("Time was called before the end"), required=False
    )

    def clean_deals(self) -> tuple[Score, ...]:
        words = re.sub(r"[+,.;]", " ", self.cleaned_data["deals"]).split()
        for number, word in enumerate(words, 1):
            if not re.fullmatch("[0-9]{1,2}", word):
                message = _("Deal %(deal)d: “%(text)s” is not a number of points.")
                raise ValidationError(message % {"deal": number, "text": word})
        return tuple((int(word), DEAL_POINTS - int(word)) for word in words)

    def clean(self) -> None:
        given = self.cleaned_data
        if not self.errors and (given["ns"] is None) != (given["ew"] is None):
            empty = "ns" if given["ns"] is None else "ew"
            self.add_error(empty, _("Give the victory points of both sides."))

    def sheet(self) -> Sheet:
        given = self.cleaned_data
        final = None if given["ns"] is None else (given["ns"], given["ew"])
        return Sheet(given["deals"], final, time_called=given["time_called"])

    def focus(self) -> None:
        """Put the cursor where typing goes on: the next slip's table, or the mistake."""
        name = next((name for name in self.errors if name in self.fields), None)
        if name is None and self.errors:
            name = "deals" if self["deals"].value() else "ns"
        self.fields[name or "table"].widget.attrs["autofocus"] = True


class FixedSlipForm(SlipForm):
    """The slip of a match of fixed length: its two totals, of which one is enough."""

    ns = NumberField(label=gettext_lazy("NS points"), required=False)
    ew = NumberField(label=gettext_lazy("EW points"), required=False)

    def __init__(self, data: QueryDict | None, deals: int) -> None:
        super().__init__(data)
        self.fixed_deals, self.whole = deals, deals * DEAL_POINTS
        del self.fields["time_called"]

    def clean(self) -> None:
        """Check a slip. Unlike a score in victory points, a total may be missing."""

    def sheet(self) -> Sheet:
        given = self.cleaned_data
        return Sheet(given["deals"], totals=both_totals(given["ns"], given["ew"], self.fixed_deals))


@explains_gone("tournaments/gone/round.html")
@organiser_page
def slips_page(
    request: HttpRequest, actor: User, tournament: Tournament, number: int
) -> HttpResponse:
    history = shared_history(tournament.pk)
    if tournament.is_automatic or not 1 <= number <= history.last_round:
        raise Http404
    tables = tables_of(history, history.pairings_of(number), FULL_NAMES)
    missing = [table for table in tables if not table.result]
    deals = tournament.deals_per_match
    form = FixedSlipForm(posted(request), deals) if deals else SlipForm(posted(request))
    if form.is_valid() and (table := _free_table(form, tables)):
        with refusal_on_form(form):
            also = record_result(actor, leg_of(table.match).match, form.sheet())
            announce(request, table_at(leg_of(table.match), FULL_NAMES))
            tell(request, also)
            return to_control(tournament) if missing == [table] else redirect(request.path)
    if form.has_error("deals") and not form["deals"].value():
        # An empty slip, or a score that stops short: nothing is wrong with the deals' box.
        form.add_error(None, form.errors.pop("deals").as_data())
    form.focus()
    context = {"form": form, "number": number, "tables": tables, "missing": missing}
    return show(request, "tournaments/results/slips.html", tournament, **context)


def _free_table(form: SlipForm, tables: list[Table]) -> Table | None:
    number = form.cleaned_data["table"]
    table = next((table for table in tables if table.number == number), None)
    if table is None:
        form.add_error("table", _("This round has no table %(table)d.") % {"table": number})
    elif table.result:
        message = _(
            "Table %(table)d is already in: %(result)s You can change it in the list below."
        )
        form.add_error("table", message % {"table": number, "result": table.result_words})
    else:
        return table
    return None


@never_cache
@require_safe
@explains_gone("tournaments/results/slip_gone.html")
def slip_page(request: HttpRequest, pk: int) -> HttpResponse:
    leg, viewer = leg_of(pk), request.user
    match, tournament = leg.match, leg.pairing.round.tournament
    if tournament.is_automatic:
        raise Http404
    if can_organise(viewer, tournament.club):
        return redirect("match-score", pk)
    seated = set(leg.pairing.places.values_list("entry", flat=True))
    remembered = next((one for one in remembered_entries(request) if one.pk in seated), None)
    if entry := remembered or own_entry_in(match, viewer):
        return redirect(entry.private_path)
    table = table_at(leg, names_for(viewer, tournament.club))
    return show(request, "tournaments/results/slip.html", tournament, table=table)

"""An organiser imports past results: choose a file, look at the preview, confirm."""

import base64
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext
from django.views.decorators.http import require_POST

from clubs.access import require_organiser
from clubs.models import Club
from common.errors import Invalid
from common.refusals import posted, refusal_as_message, refusal_on_form, render_form
from common.spreadsheets import MAX_BYTES
from ratings.actions.history import import_history, imports_of, undo_history_import
from ratings.actions.rebuilding import rebuild_ratings, require_rebuilder
from ratings.importing.dates import DAY_FIRST, MONTH_FIRST
from ratings.models import HistoryImport
from ratings.pages.rankings import club_or_bots
from ratings.queries.history import MAX_RESULTS, Plan, plan_import, read_history

ROWS_SHOWN = 10
NAMES_SHOWN = 200
IMPORTS_LISTED = 20


class HistoryForm(forms.Form):
    file = forms.FileField(
        label=gettext_lazy("File of results"),
        widget=forms.FileInput({"accept": ".csv,.xlsx,.txt,.tsv"}),
    )
    # The file comes back with the confirmation, so that nothing is stored before it.
    kept = forms.CharField(required=False, widget=forms.HiddenInput)
    date_order = forms.ChoiceField(
        label=gettext_lazy("How are the dates written?"),
        choices=[
            (DAY_FIRST, gettext_lazy("Day first: 03/04 is 3 April")),
            (MONTH_FIRST, gettext_lazy("Month first: 03/04 is 4 March")),
        ],
        required=False,
        widget=forms.RadioSelect,
    )

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(posted(request), request.FILES or None)
        self.fields["file"].required = not request.POST.get("kept")

    def content(self) -> bytes:
        if file := self.cleaned_data["file"]:
            return bytes(file.read(MAX_BYTES + 1))
        try:
            if data := base64.urlsafe_b64decode(self.cleaned_data["kept"]):
                return data
        except ValueError:
            pass
        raise Invalid("file", _("Choose a file."))


@login_required
def import_page(request: HttpRequest, pk: int) -> HttpResponse:
    club = get_object_or_404(Club, pk=pk)
    actor = require_organiser(request.user, club)
    form = HistoryForm(request)
    context: dict[str, Any] = {"club": club, "limit": MAX_RESULTS, "noindex": True}
    if form.is_valid():
        with refusal_on_form(form):
            data = form.content()
            context["kept"] = base64.urlsafe_b64encode(data).decode()
            results = read_history(data, form.cleaned_data["date_order"] or None)
            if "confirm" not in request.POST:
                context |= _preview(club, plan_import(club, results))
                return render(request, "ratings/import_preview.html", context | {"form": form})
            added = len(import_history(actor, club, results)[0].matches)
            message = ngettext("%(count)d match is added.", "%(count)d matches are added.", added)
            messages.success(request, message % {"count": added})
            return redirect("club-ratings", pk)
    if form.has_error("date_order") and "kept" in context:
        return render(request, "ratings/import_dates.html", context | {"form": form})
    imports = imports_of(club)[:IMPORTS_LISTED]
    return render_form(request, "ratings/import.html", form, imports=imports, **context)


def _preview(club: Club, plan: Plan) -> dict[str, Any]:
    rows = [
        (match, *(" & ".join(plan.players[n].name for n in side) for side in (match.a, match.b)))
        for match in plan.matches[:ROWS_SHOWN]
    ]
    return {
        "plan": plan,
        "rows": rows,
        "last": plan.matches[-1] if plan.matches else None,
        "new_names": sorted(player.name for player in plan.new_players),
        "near": plan.near_names(club)[:NAMES_SHOWN],
    }


@login_required
def undo_page(request: HttpRequest, pk: int) -> HttpResponse:
    source = get_object_or_404(HistoryImport, pk=pk)
    actor = require_organiser(request.user, source.club)
    back = reverse("history-import", args=[source.club_id])
    if request.method == "POST":
        with refusal_as_message(request):
            undo_history_import(actor, source)
            messages.success(request, _("The import is taken back."))
        return redirect(back)
    count = source.rows.count()
    context = {
        "title": _("Take this import back?"),
        "text": _("The ratings will be worked out again. The players stay in the club."),
        "removes": [ngettext("%(count)d match", "%(count)d matches", count) % {"count": count}],
        "action": _("Take it back"),
        "cancel_url": back,
    }
    return render(request, "confirm.html", context)


@login_required
@require_POST
def rebuild_page(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    club = club_or_bots(pk)
    rebuild_ratings(require_rebuilder(request.user, club), club)
    messages.success(request, _("The ratings are being worked out again from the first match."))
    return redirect("club-ratings", pk) if club else redirect("ratings")

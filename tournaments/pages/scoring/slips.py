"""A pile of score slips, typed one after another in any order."""

import re

from django import forms
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubs.models import User
from clubs.privacy import FULL_NAMES
from common.forms import NumberField, posted, refusal_on_form
from engine.scoring import DEAL_POINTS
from games.scoring.sheets import Score, Sheet, both_totals
from tournaments.actions.results import record_result
from tournaments.caching import shared_history
from tournaments.frame import explains_gone, organiser_page, show, tell, to_control
from tournaments.models import Tournament
from tournaments.pages.scoring.match_score import announce
from tournaments.pages.scoring.tables import Table, leg_of, table_at, tables_of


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
    return show(request, "tournaments/scoring/slips.html", tournament, **context)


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

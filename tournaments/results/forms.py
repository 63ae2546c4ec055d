"""The score sheet and the slip. They collect numbers, and `games.scoring` checks the result.

A phone keeps an unsent sheet in a cookie that belongs to the sheet's own address. `score_sheet.js`
writes it at every key, and without JavaScript the button that adds up does.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from common.forms import NumberField
from engine import scoring
from games.scoring.sheets import Length, Score, Sheet, both_totals
from tournaments.results.queries import Table

COOKIE = "sheet"
KEPT_FOR = timedelta(hours=12)
NOT_KEPT = {"csrfmiddlewaretoken", "revision", "forfeit", "drop_deals"}
MOST_CHARACTERS = 3000


@dataclass(frozen=True)
class DealRow:
    number: int
    ns: forms.BoundField
    ew: forms.BoundField
    total: Score | None


class RevisionForm(forms.Form):
    """The revision of the result that a page showed, for a button that acts on it."""

    revision = forms.IntegerField(widget=forms.HiddenInput)


class SheetForm(forms.Form):
    """The score sheet of a match to a target: its final victory points, or each deal."""

    ns = NumberField(required=False)
    ew = NumberField(required=False)
    time_called = forms.BooleanField(
        label=gettext_lazy("Time was called before the end"), required=False
    )
    forfeit = forms.CharField(required=False)
    drop_deals = forms.BooleanField(required=False)
    revision = forms.IntegerField(required=False, widget=forms.HiddenInput)

    # For the script that adds up as one types.
    scoring = scoring

    def __init__(
        self,
        data: QueryDict | None,
        table: Table,
        match: Length,
        start: Sheet | None,
        revision: int | None,
    ) -> None:
        super().__init__(data, initial={"revision": revision, **_initial(start or Sheet())})
        self.target, self.fixed_deals = match.target, match.fixed_deals or 0
        self.can_draw = match.can_draw
        self.numbers = range(1, self._most_deals() + 1)
        self.fields["winner"] = forms.ChoiceField(
            label=_("If victory points and points are level: who won the extra deal?"),
            choices=[("", _("They are not level")), ("NS", table.ns), ("EW", table.ew)],
            required=False,
        )
        for side, name in (("ns", table.ns), ("ew", table.ew)):
            self.fields[side].label = name
            for number in self.numbers:
                label = _("Deal %(deal)d, %(side)s") % {"deal": number, "side": name}
                field = self.fields[f"{side}{number}"] = NumberField(label=label, required=False)
                field.widget.attrs["aria-label"] = label

    def clean(self) -> None:
        given = self.cleaned_data
        if given.get("forfeit"):
            # Its buttons stand apart from the score, and replace whatever is typed there.
            self.errors.clear()
            return
        if self.errors:
            return
        deals = [self._deal(number) for number in self.numbers]
        if None in deals and any(deals[deals.index(None) :]):
            self.add_error(None, _("Deal %(deal)d is empty.") % {"deal": deals.index(None) + 1})
        if (given["ns"] is None) != (given["ew"] is None) and not self.fixed_deals:
            self.add_error(None, _("Give the victory points of both sides."))

    def sheet(self) -> Sheet:
        if forfeit := self.cleaned_data["forfeit"]:
            return Sheet(forfeit=forfeit)
        return self._played(tuple(filter(None, map(self._deal, self.numbers))))

    def _played(self, deals: tuple[Score, ...]) -> Sheet:
        given = self.cleaned_data
        sheet = Sheet(deals, self.final(), time_called=given["time_called"])
        # The box asks who won if the sides are level, and is hidden unless time was called.
        ns, ew = sheet.victory_points or self._total()
        is_level = sheet.time_called and ns == ew and sheet.points[0] == sheet.points[1]
        return replace(sheet, winner=given["winner"]) if is_level else sheet

    def final_differs(self) -> bool:
        """Whether a final score was typed over deals that add up to another."""
        has_deals = any(map(self._deal, self.numbers))
        return self.is_bound and has_deals and self.final() not in (None, self._total())

    def final(self) -> Score | None:
        """The final score that was typed, if any."""
        ns, ew = self._number("ns"), self._number("ew")
        return None if ns is None or ew is None else (ns, ew)

    def rows(self) -> list[DealRow]:
        """Each deal with what follows from it: the other side's points, and the running total."""
        rows, total = [], (0, 0)
        for number in self.numbers:
            ns, ew, deal = self[f"ns{number}"], self[f"ew{number}"], self._deal(number)
            counts = deal is not None and _is_possible(deal)
            if deal and counts:
                ns.field.widget.attrs["placeholder"], ew.field.widget.attrs["placeholder"] = deal
                won = self._worth(deal)
                total = (total[0] + won[0], total[1] + won[1])
            rows.append(DealRow(number, ns, ew, total if counts else None))
        return rows

    def leader(self) -> str:
        """The name of the side that the deals typed so far take to the target, if any."""
        totals = (row.total for row in self.rows() if row.total)
        final = next((total for total in totals if max(total) >= self.target), None)
        return str(self["ns" if final[0] > final[1] else "ew"].label) if final else ""

    def _most_deals(self) -> int:
        """The most deals that the match can last, since each gives a victory point at least."""
        return 2 * self.target - 1

    def _worth(self, deal: Score) -> Score:
        """What a deal adds to the running score."""
        return scoring.victory_points_for(deal[0]), scoring.victory_points_for(deal[1])

    def _total(self) -> Score:
        return next((row.total for row in reversed(self.rows()) if row.total), (0, 0))

    def _deal(self, number: int) -> Score | None:
        if self.data.get("drop_deals"):
            return None
        return both_totals(self._number(f"ns{number}"), self._number(f"ew{number}"), 1)

    def _number(self, name: str) -> int | None:
        values: Mapping[str, Any] = getattr(self, "cleaned_data", self.initial)
        return values.get(name)


class FixedSheetForm(SheetForm):
    """The score sheet of a match of fixed length.

    The final score is the total points, and one side's will do.
    """

    def __init__(self, *given: Any) -> None:
        super().__init__(*given)
        del self.fields["time_called"]
        self.fields["winner"].label = _("If the totals are level: who won the extra deal?")
        if not self.may_go_on:
            del self.fields["winner"]

    @property
    def may_go_on(self) -> bool:
        """Whether the sides can end level, and must then play an extra deal."""
        return not self.can_draw and self.fixed_deals % 2 == 0

    def _played(self, deals: tuple[Score, ...]) -> Sheet:
        sheet = Sheet(deals, totals=self.final())
        is_level = sheet.points[0] == sheet.points[1]
        return replace(sheet, winner=self.cleaned_data.get("winner", "")) if is_level else sheet

    def final(self) -> Score | None:
        return both_totals(self._number("ns"), self._number("ew"), self.fixed_deals)

    def leader(self) -> str:
        ns, ew = self._total()
        is_over = ns + ew >= self.fixed_deals * scoring.DEAL_POINTS and ns != ew
        return str(self["ns" if ns > ew else "ew"].label) if is_over else ""

    def _most_deals(self) -> int:
        return self.fixed_deals + self.may_go_on

    def _worth(self, deal: Score) -> Score:
        return deal


def sheet_form(
    data: QueryDict | None,
    table: Table,
    match: Length,
    start: Sheet | None,
    revision: int | None = None,
) -> SheetForm:
    """The form that suits the length of this match."""
    form_class = FixedSheetForm if match.fixed_deals else SheetForm
    return form_class(data, table, match, start, revision)


def _is_possible(deal: Score) -> bool:
    return sum(deal) == scoring.DEAL_POINTS and min(deal) >= scoring.MIN_POINTS


def _initial(sheet: Sheet) -> dict[str, Any]:
    """The values that the form opens with.

    It holds only what does not follow from the rest, so that a correction changes one box.
    """
    initial: dict[str, Any] = {f"ns{n}": ns for n, (ns, _ew) in enumerate(sheet.deals, 1)}
    if final := sheet.victory_points or sheet.totals:
        if not sheet.deals:
            initial["ns"], initial["ew"] = final
        if final[0] == final[1] and sheet.points[0] == sheet.points[1]:
            initial["winner"] = sheet.winner
    return {**initial, "time_called": sheet.time_called}


def resume_sheet(request: HttpRequest, form: SheetForm) -> None:
    """Start a new form from what this phone has kept, if anything."""
    kept = QueryDict(request.COOKIES.get(COOKIE, "")[:MOST_CHARACTERS])
    if form.is_bound or not kept:
        return
    form.initial = {}
    for name in (kept.keys() & form.fields.keys()) - NOT_KEPT:
        with suppress(ValidationError):
            form.initial[name] = form.fields[name].clean(kept[name])


def keep_sheet(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """Have the phone keep what was just typed."""
    if request.method == "POST":
        typed = {name: text for name, text in request.POST.items() if text and name not in NOT_KEPT}
        kept = urlencode(typed)[:MOST_CHARACTERS]
        response.set_cookie(COOKIE, kept, max_age=KEPT_FOR, path=request.path, samesite="Lax")
    return response


def forget_sheet(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    response.delete_cookie(COOKIE, path=request.path, samesite="Lax")
    return response


class SlipForm(forms.Form):
    """One of a pile of paper slips, which an organiser types in any order."""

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
        return tuple((int(word), scoring.DEAL_POINTS - int(word)) for word in words)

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
        self.fixed_deals, self.whole = deals, deals * scoring.DEAL_POINTS
        del self.fields["time_called"]

    def clean(self) -> None:
        """Check a slip. Unlike a score in victory points, a total may be missing."""

    def sheet(self) -> Sheet:
        given = self.cleaned_data
        return Sheet(given["deals"], totals=both_totals(given["ns"], given["ew"], self.fixed_deals))

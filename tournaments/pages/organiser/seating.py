"""Changing the round in play: swapping two entries, or opening a table for latecomers."""

from collections.abc import Sequence

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from clubs.models import User
from common.forms import posted, refusal_on_form
from common.names import search_key
from tournaments.actions.seating import seat_entries, swap_entries
from tournaments.formats.field import without_a_table
from tournaments.frame import in_a_list, organiser_page, show, tell, to_control
from tournaments.history.loading import History
from tournaments.models import Entry, Tournament


class SeatsForm(forms.Form):
    """One list of entries for each label."""

    def fill(self, history: History, labels: Sequence[str], entries: Sequence[Entry]) -> None:
        self.entries = history.entries
        where = dict.fromkeys(history.byes_of(history.last_round), _("bye"))
        for pairing in history.pairings_of(history.last_round):
            if pairing.table:
                table = _("table %(table)d") % {"table": pairing.table}
                where |= dict.fromkeys(pairing.entries, table)
        nowhere = _("no table")
        choices = [
            (entry.pk, f"{in_a_list(history.tournament, entry)} ({where.get(entry.pk, nowhere)})")
            for entry in entries
        ]
        for number, label in enumerate(labels, 1):
            self.fields[f"entry{number}"] = forms.TypedChoiceField(
                label=label, choices=[("", _("Choose…")), *choices], coerce=int
            )

    def chosen(self) -> list[Entry]:
        return [self.entries[self.cleaned_data[name]] for name in self.fields]


@organiser_page
def swap_page(request: HttpRequest, actor: User, tournament: Tournament) -> HttpResponse:
    history = History.of(tournament)
    # One that has just left still has a seat, which an entry without a table can take.
    seated = {pk for pairing in history.pairings_of(history.last_round) for pk in pairing.entries}
    offered = [e for e in history.entries.values() if not e.withdrawn or e.pk in seated]
    form = SeatsForm(posted(request), initial=request.GET.dict())
    form.fill(history, [_("Swap"), _("With")], sorted(offered, key=lambda e: search_key(str(e))))
    if form.is_valid():
        with refusal_on_form(form):
            one, other = form.chosen()
            also = swap_entries(actor, tournament, one, other)
            message = _("%(one)s and %(other)s have swapped places.")
            messages.success(request, message % {"one": one, "other": other})
            tell(request, also)
            return to_control(tournament)
    return show(request, "tournaments/organiser/swap.html", tournament, form=form)


@organiser_page
def seat_page(request: HttpRequest, actor: User, tournament: Tournament) -> HttpResponse:
    history = History.of(tournament)
    free = without_a_table(history)
    labels = [_("North–South"), _("East–West")]
    if tournament.rules.players_enter_alone:
        labels = [_("North"), _("South"), _("East"), _("West")]
    initial = {f"entry{number}": entry.pk for number, entry in enumerate(free, 1)}
    form = SeatsForm(posted(request), initial=initial)
    form.fill(history, labels, free)
    if form.is_valid():
        with refusal_on_form(form):
            seat_entries(actor, tournament, form.chosen())
            messages.success(request, _("The new table is in the list below."))
            return to_control(tournament)
    return show(
        request,
        "tournaments/organiser/seat.html",
        tournament,
        form=form,
        enough=len(free) >= len(labels),
    )

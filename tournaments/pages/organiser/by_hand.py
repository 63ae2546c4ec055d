"""Giving a whole round's pairings, starting from those that the site would make."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubs.models import User
from common.forms import posted, refusal_as_message, refusal_on_form
from common.names import search_key
from tournaments.actions.rounds import pair_next_round
from tournaments.formats.next_round import plan_next_round
from tournaments.formats.plan import RoundPlan, Side
from tournaments.frame import in_a_list, organiser_page, show, tell, to_control
from tournaments.history.loading import History
from tournaments.models import Tournament

# Every seat lists every entry, so the page grows with the square of the field.
MOST_ENTRIES = 200


class ByHandForm(forms.Form):
    left_out = forms.ChoiceField(
        label=gettext_lazy("Entries left out"),
        choices=[("bye", gettext_lazy("Have a bye")), ("absent", gettext_lazy("Are absent"))],
        initial="bye",
        widget=forms.RadioSelect,
    )

    def fill(self, history: History, plan: RoundPlan) -> None:
        tournament = history.tournament
        self.due = [pk for p in plan.pairings for pk in p.ns + p.ew] + list(plan.byes)
        free = tournament.rules.free_to_pair(history)
        offered = free or set(self.due)
        if not free:
            del self.fields["left_out"]
        named = ((str(pk), in_a_list(tournament, history.entries[pk])) for pk in offered)
        self.choices = sorted(named, key=lambda choice: search_key(choice[1]))
        self.half = tournament.entries_per_side
        proposed = [p.ns + p.ew for p in plan.pairings if p.ns and p.ew]
        seated = {pk for entries in proposed for pk in entries}
        self.left_over = [history.entries[pk] for pk in self.due if pk not in seated]
        self.tables: list[list[str]] = []
        for table in range(len(offered) // (2 * self.half)):
            seats = [f"table{table + 1}_{seat + 1}" for seat in range(2 * self.half)]
            self.tables.append(seats)
            for name in seats:
                self.fields[name] = forms.TypedChoiceField(
                    choices=self.choices, coerce=int, empty_value=None, required=False
                )
            if table < len(proposed):
                self.initial.update(zip(seats, map(str, proposed[table]), strict=True))

    def rows(self) -> list[list[tuple[str, str, Any]]]:
        labels = [_("North–South"), _("East–West")]
        if self.half == 2:
            labels = [_("North"), _("South"), _("East"), _("West")]
        return [
            [(name, label, self[name].value()) for name, label in zip(seats, labels, strict=True)]
            for seats in self.tables
        ]

    def pairings(self) -> list[tuple[Side, Side]]:
        given: list[tuple[Side, Side]] = []
        for seats in self.tables:
            ids = [self.cleaned_data[name] for name in seats]
            ns, ew = tuple(filter(None, ids[: self.half])), tuple(filter(None, ids[self.half :]))
            if ns or ew:
                given.append((ns, ew) if ns else (ew, ()))
        if self.cleaned_data.get("left_out") == "absent":
            return given
        named = {pk for ns, ew in given for pk in ns + ew}
        return given + [((pk,), ()) for pk in self.due if pk not in named]


@organiser_page
def by_hand_page(
    request: HttpRequest, actor: User, tournament: Tournament, number: int
) -> HttpResponse:
    history = History.of(tournament)
    if number != history.last_round + 1:
        facts = {"next": history.last_round + 1, "asked": number}
        messages.warning(request, _("The next round is round %(next)d, not %(asked)d.") % facts)
    elif len(history.entries) > MOST_ENTRIES:
        message = _("This page takes %(most)d entries. Pair the round, then swap entries.")
        messages.error(request, message % {"most": MOST_ENTRIES})
    else:
        with refusal_as_message(request):
            form = ByHandForm(posted(request))
            form.fill(history, plan_next_round(history, None, accept_rematches=True))
            if form.is_valid():
                with refusal_on_form(form):
                    given = form.pairings()
                    round = pair_next_round(
                        actor, tournament, given, number=number, accept_rematches=True
                    )
                    messages.success(request, _("Round %(round)d is paired.") % {"round": number})
                    tell(request, round.consequences)
                    return to_control(tournament)
            return show(
                request, "tournaments/organiser/by_hand.html", tournament, form=form, number=number
            )
    return to_control(tournament)

"""Choosing the order of entries that are level on everything, for a place in the bracket."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.translation import gettext as _

from clubs.models import User
from common.forms import posted, refusal_on_form
from tournaments.actions.ties import order_tie
from tournaments.formats.plan import Tie
from tournaments.frame import organiser_page, show, tell, to_control
from tournaments.history.loading import History
from tournaments.models import Tournament


class TieForm(forms.Form):
    """One list of the level entries for each of their places."""

    def __init__(self, data: QueryDict | None, history: History, tie: Tie) -> None:
        super().__init__(data)
        choices = [(pk, str(history.entries[pk])) for pk in tie.entries]
        for number, entry in enumerate(tie.entries, 1):
            label = _("%(number)d. Goes on") if number <= tie.places else _("%(number)d. Is out")
            self.fields[f"place{number}"] = forms.TypedChoiceField(
                label=label % {"number": number}, choices=choices, coerce=int, initial=entry
            )

    def order(self) -> list[int]:
        return [self.cleaned_data[name] for name in self.fields]


@organiser_page
def tie_page(request: HttpRequest, actor: User, tournament: Tournament, entry: int) -> HttpResponse:
    history = History.of(tournament)
    tie = next((tie for tie in tournament.rules.ties(history) if entry in tie.entries), None)
    if tie is None:
        messages.warning(request, _("The results have changed, and that tie is gone."))
        return to_control(tournament)
    form = TieForm(posted(request), history, tie)
    if form.is_valid():
        with refusal_on_form(form):
            also = order_tie(actor, tournament, form.order())
            messages.success(request, _("The order is saved."))
            tell(request, also)
            return to_control(tournament)
    return show(request, "tournaments/organiser/tie.html", tournament, form=form)

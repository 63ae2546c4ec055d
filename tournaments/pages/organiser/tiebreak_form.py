"""Putting the tie-breaks in order, or leaving them to the format."""

from itertools import zip_longest
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from common.edit_form import EditForm
from tournaments.formats.registry import format_named, formats_for
from tournaments.history.labels import TIEBREAK_MEANINGS, TIEBREAK_NAMES
from tournaments.models import Tournament
from tournaments.pages.organiser.format_field import usual_order_key
from tournaments.ranking.tiebreaks import EVERY_TIEBREAK, TIEBREAKS

PLACES = [f"tiebreak{number}" for number in range(1, len(TIEBREAKS) + 1)]


class TiebreakForm(EditForm):
    own_order = forms.BooleanField(label=_("Choose another order"), required=False)

    def __init__(
        self, data: QueryDict | None, tournament: Tournament, initial: dict[str, Any]
    ) -> None:
        usual = list(tournament.usual_tiebreaks)
        chosen = tournament.tiebreaks if tournament.pk else usual
        order = dict(zip_longest(PLACES, chosen, fillvalue=""))
        super().__init__(data, initial={**initial, **order, "own_order": chosen != usual})
        self.tournament = tournament
        for number, place in enumerate(PLACES, 1):
            self.fields[place] = forms.ChoiceField(
                label=_("Tie-break %(number)d") % {"number": number},
                choices=[("", _("None")), *TIEBREAK_NAMES.items()],
                required=False,
            )

    def clean(self) -> None:
        if self.errors or not self.cleaned_data["own_order"]:
            return
        # The action refuses these too, but by their names in the API, and not beside their box.
        chosen = [self.cleaned_data[place] for place in PLACES]
        for at, name in enumerate(chosen):
            if name and name not in self._as_chosen().allowed_tiebreaks:
                self.add_error(PLACES[at], _("This tie-break does not apply to this format."))
            elif name and name in chosen[:at]:
                self.add_error(PLACES[at], _("This tie-break is already in the list."))

    def tiebreaks(self) -> list[str]:
        if not self.cleaned_data["own_order"]:
            return list(self._as_chosen().usual_tiebreaks)
        return [self.cleaned_data[place] for place in PLACES if self.cleaned_data[place]]

    def tiebreak_fields(self) -> list[forms.BoundField]:
        return [self[place] for place in PLACES]

    def usual_orders(self) -> list[tuple[str, str]]:
        """Each usual order in words, with the name of its part of the form."""
        orders = {}
        for rules in map(format_named, formats_for(self.tournament.kind)):
            names = [str(TIEBREAK_NAMES[name]) for name in rules.usual_tiebreaks]
            orders[usual_order_key(rules)] = ", ".join(names)
        return list(orders.items())

    def meanings(self) -> list[tuple[object, object]]:
        return [(TIEBREAK_NAMES[name], TIEBREAK_MEANINGS[name]) for name in EVERY_TIEBREAK]

    def _as_chosen(self) -> Tournament:
        """An unsaved tournament with the options that say which tie-breaks apply."""
        names = ("format", "deals_per_match", "ranking")
        stored = {name: getattr(self.tournament, name) for name in names}
        return Tournament(**{name: self.cleaned_data.get(name, stored[name]) for name in names})

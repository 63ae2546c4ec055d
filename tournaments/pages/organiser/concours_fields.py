"""The options of a concours: the length of a match, the ranking, and what the desk announces."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from common.number_field import NumberField
from tournaments.desk.forms import AmountField
from tournaments.limits import MOST_DESCRIPTION
from tournaments.models import Tournament
from tournaments.models.tournament import MODES_FOR_PEOPLE


class LinesField(forms.CharField):
    """A text field whose line breaks are always one character.

    A browser sends each line break as two characters, which would count as a change.
    """

    def to_python(self, value: Any) -> str | None:
        return super().to_python("\n".join(str(value or "").splitlines()))

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.to_python(initial) != self.to_python(data)


class ConcoursFields(forms.Form):
    mode = forms.ChoiceField(
        label=_("Where it is played"),
        choices=MODES_FOR_PEOPLE,
        required=False,
        help_text=_("Online, the site deals, and each entry's private link leads to its seats."),
    )
    seconds_per_card = NumberField(
        label=_("Seconds a card, online"),
        required=False,
        help_text=_("Left empty, there is no clock."),
    )
    deals_per_match = NumberField(
        label=_("Deals in a match"),
        required=False,
        help_text=_("The side with more points wins. Left empty, matches go to a target."),
    )
    ranking = forms.ChoiceField(
        label=_("Rank by"), choices=Tournament.Ranking.choices, required=False
    )
    bye_points = NumberField(label=_("Points a deal for a bye or a win by forfeit"), required=False)
    description = LinesField(
        label=_("Description"),
        max_length=MOST_DESCRIPTION,
        required=False,
        widget=forms.Textarea({"rows": 3}),
    )
    venue = forms.CharField(label=_("Venue"), max_length=200, required=False)
    fee = AmountField(label=_("Entry fee"))
    currency = forms.CharField(label=_("Currency"), max_length=8, required=False)
    capacity = NumberField(
        label=_("Places"), required=False, help_text=_("Any more entries go on a waiting list.")
    )
    entries_close_at = forms.CharField(
        label=_("Entries close"), required=False, widget=forms.TextInput({"type": "datetime-local"})
    )
    keep_apart = forms.BooleanField(
        label=_("Keep entries from one club apart, while that is possible"), required=False
    )
    affiliation_best = NumberField(label=_("Entries that count for each club"), required=False)


# Left empty, these keep the value that they had.
NEVER_EMPTY = ("mode", "ranking", "bye_points", "affiliation_best")

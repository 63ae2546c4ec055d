"""The form that opens a table."""

from django import forms
from django.utils.translation import gettext_lazy as _

from engine.scoring import DEFAULT_TARGET


class TableForm(forms.Form):
    target = forms.TypedChoiceField(
        label=_("Length"),
        choices=[(5, _("A full match, to 5 victory points")), (1, _("A single deal"))],
        coerce=int,
        initial=DEFAULT_TARGET,
        widget=forms.RadioSelect,
    )
    seconds = forms.TypedChoiceField(
        label=_("Time for each card"),
        choices=[("", _("No clock")), *((n, f"{n} s") for n in (15, 30, 60))],
        coerce=int,
        empty_value=None,
        required=False,
        help_text=_("When it runs out, the house bot steady plays that card."),
    )

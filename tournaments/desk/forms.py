"""The desk's forms, and the fields that it adds to others."""

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from common.forms import EditForm, NumberField
from tournaments import limits
from tournaments.desk.outcome import prizes_of
from tournaments.models import Tournament
from tournaments.ranking.prizes import Prize
from tournaments.setup.forms import AmountField, as_typed

SPARE_PRIZES = 5


class PrizesForm(EditForm):
    def __init__(self, data: QueryDict | None, tournament: Tournament) -> None:
        prizes = prizes_of(tournament)
        # A page may have been opened when there were more prizes than now.
        sent = sum(name.startswith("item") for name in data or ())
        count = min(max(len(prizes) + SPARE_PRIZES, 2 * SPARE_PRIZES, sent), limits.MOST_PRIZES)
        self.places = range(1, count + 1)
        initial: dict[str, object] = {}
        for place, prize in zip(self.places, prizes + [Prize()] * count, strict=False):
            initial |= {f"amount{place}": as_typed(prize.amount), f"item{place}": prize.item}
        super().__init__(data, initial=initial)
        for place in self.places:
            amount = AmountField(label=_("Place %(place)d: money") % {"place": place})
            item = forms.CharField(
                label=_("Place %(place)d: thing") % {"place": place},
                max_length=limits.MOST_SHORT_TEXT,
                required=False,
            )
            for name, field in ("amount", amount), ("item", item):
                field.widget.attrs["aria-label"] = field.label
                self.fields[f"{name}{place}"] = field

    def rows(self) -> list[tuple[int, forms.BoundField, forms.BoundField]]:
        return [(place, self[f"amount{place}"], self[f"item{place}"]) for place in self.places]

    def prizes(self) -> list[Prize]:
        given = self.cleaned_data
        return [Prize(given[f"amount{place}"], given[f"item{place}"]) for place in self.places]


class AdjustmentForm(forms.Form):
    sign = forms.TypedChoiceField(
        label=_("Penalty or bonus"),
        choices=[(-1, _("Penalty")), (1, _("Bonus"))],
        coerce=int,
        initial=-1,
        widget=forms.RadioSelect,
    )
    points = NumberField(label=_("Points"), min_value=1, max_value=limits.MOST_ADJUSTMENT)
    reason = forms.CharField(
        label=_("Reason"),
        help_text=_("The standings show it to everyone."),
        max_length=limits.MOST_SHORT_TEXT,
    )

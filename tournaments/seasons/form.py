"""The form that creates or edits a season."""

import re

from django import forms
from django.db.models.functions import Coalesce
from django.http import QueryDict
from django.utils import formats, timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from common.forms import EditForm
from common.names import MAX_NAME_LENGTH
from games.models import MatchKind
from tournaments.models import Season, Tournament


class TournamentChoices(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, obj: Tournament) -> str:
        day = timezone.localdate(obj.starts_at or obj.created_at, obj.club.zone)
        return f"{obj.name} ({formats.date_format(day)})"


class SeasonForm(EditForm):
    name = forms.CharField(label=_("Name"), max_length=MAX_NAME_LENGTH)
    adds_up = forms.ChoiceField(
        label=_("What to add up"),
        choices=Season.AddsUp.choices,
        help_text=_("Matches that were entered as victory points only have no points to add."),
        required=False,
    )
    by = forms.ChoiceField(label=_("Rank each"), choices=Season.By.choices, required=False)
    points = forms.CharField(
        label=_("Points by place"),
        help_text=_("First place first, with spaces or commas between. Both partners get them."),
        max_length=2000,
    )
    other_points = forms.IntegerField(label=_("Points for any lower place"), min_value=0)
    best = forms.IntegerField(
        label=_("Results that count"),
        help_text=_("With 6, only each player's six best results count. Empty: all of them."),
        min_value=1,
        required=False,
    )
    tournaments = TournamentChoices(
        Tournament.objects.none(),
        label=_("Tournaments"),
        help_text=_("Each counts once it is finished. You can add more at any time."),
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )

    def __init__(self, season: Season, data: QueryDict | None) -> None:
        initial = {
            "name": season.name,
            "points": " ".join(map(str, season.points)),
            "other_points": season.other_points,
            "best": season.best,
            "adds_up": season.adds_up,
            "by": season.by,
            "tournaments": sorted(one.pk for one in season.tournaments.all()) if season.pk else [],
        }
        super().__init__(data, initial=initial)
        choices = self.fields["tournaments"]
        assert isinstance(choices, TournamentChoices)
        choices.queryset = season.club.tournaments.filter(kind=MatchKind.PEOPLE).order_by(
            Coalesce("starts_at", "created_at").desc(), "-id"
        )

    def clean_adds_up(self) -> str:
        return str(self.cleaned_data["adds_up"] or self.initial["adds_up"])

    def clean_by(self) -> str:
        return str(self.cleaned_data["by"] or self.initial["by"])

    def clean_points(self) -> list[int]:
        words = re.findall(r"[^\s,;]+", self.cleaned_data["points"])
        for word in words:
            if not word.isdecimal():
                message = gettext("“%(word)s” is not a whole number of points.")
                raise forms.ValidationError(message, params={"word": word})
        return [int(word) for word in words]

"""A tournament's options as a form."""

from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from common.moments import LOCAL_TIME, read_moment
from common.number_field import NumberField
from tournaments.actions.setup import OPTIONS, fixed_options
from tournaments.desk.forms import as_typed
from tournaments.models import Tournament
from tournaments.pages.organiser.concours_fields import NEVER_EMPTY, ConcoursFields
from tournaments.pages.organiser.format_field import FormatField, offered_by
from tournaments.pages.organiser.tiebreak_form import TiebreakForm


def _tick(label: Any, help_text: Any = "") -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=help_text, required=False)


class OptionsForm(TiebreakForm, ConcoursFields):
    name = forms.CharField(label=_("Name"), max_length=100)
    starts_at = forms.CharField(
        label=_("Starts at"), required=False, widget=forms.TextInput({"type": "datetime-local"})
    )
    planned_rounds = NumberField(
        label=_("Rounds"),
        required=False,
        help_text=_("Left empty, it suits the number of entries."),
    )
    self_registration = _tick(_("Let people register themselves"))
    check_in = _tick(_("Use check-in: only entries ticked off on the night are paired"))
    double = _tick(_("Everyone meets twice"))
    pools = NumberField(
        label=_("Pools"), required=False, help_text=_("Left empty, it suits the number of entries.")
    )
    qualifiers = NumberField(label=_("Qualifiers from each pool"))
    round_days = NumberField(label=_("Days from one round to the next"), required=False)
    window_days = NumberField(
        label=_("Days to play a round"),
        required=False,
        help_text=_("Left empty, until the next round. With 1, each round has a date."),
    )
    third_place = _tick(_("Play a match for third place"))
    consolation = _tick(_("Play a consolation bracket for those who lose their first match"))
    matches_per_pairing = NumberField(
        label=_("Matches per pairing"),
        help_text=_("An even number: each set of cards is played twice, with sides swapped."),
    )
    target = NumberField(label=_("Victory points to win a match"))
    round_minutes = NumberField(
        label=_("Minutes per round"), required=False, help_text=_("For the clock on the wall.")
    )
    seeding = forms.ChoiceField(label=_("Seeding"), choices=Tournament.Seeding.choices)
    rated = _tick(_("Count the matches in the ratings"))

    def __init__(self, data: QueryDict | None, tournament: Tournament) -> None:
        """`tournament` is the one to edit, or an unsaved one that holds the defaults."""
        initial = {name: getattr(tournament, name) for name in OPTIONS}
        initial["planned_rounds"] = tournament.planned_rounds or tournament.total_rounds
        self.zone: ZoneInfo = tournament.club.zone
        for name in "starts_at", "entries_close_at":
            if moment := getattr(tournament, name):
                initial[name] = moment.astimezone(self.zone).strftime(LOCAL_TIME)
        initial["fee"] = as_typed(tournament.fee)
        super().__init__(data, tournament, initial)
        self.fields["format"] = FormatField(tournament.kind)
        self.fields["starts_at"].help_text = _("In the club's time zone, %(zone)s.") % {
            "zone": self.zone.key.replace("_", " ")
        }
        unused = (
            ["check_in", "round_minutes"] if tournament.is_automatic else ["matches_per_pairing"]
        )
        if tournament.for_bots:
            unused += [name for name in ConcoursFields.base_fields if name != "description"]
        if not tournament.is_open:
            # A page opened before round 1 keeps them, so that a change is refused and not dropped.
            fixed = (*fixed_options(tournament), "self_registration")
            unused += [name for name in fixed if name not in self.as_shown]
        for name in unused:
            self.fields.pop(name, None)

    def clean_round_days(self) -> int:
        days: int | None = self.cleaned_data["round_days"]
        return self.tournament.round_days if days is None else days

    def clean_starts_at(self) -> datetime | None:
        return read_moment(self.cleaned_data["starts_at"], self.zone)

    def clean_entries_close_at(self) -> datetime | None:
        return read_moment(self.cleaned_data["entries_close_at"], self.zone)

    def clean(self) -> None:
        # A page that was opened before these boxes existed must not empty them.
        for name in ConcoursFields.base_fields.keys() - {"keep_apart"}:
            is_blank = name in NEVER_EMPTY and self.cleaned_data.get(name) in ("", None)
            if is_blank or name not in self.data:
                self.cleaned_data.pop(name, None)
        super().clean()

    def options(self) -> dict[str, Any]:
        """The options that the form gives.

        For a stored tournament, only those that were changed.
        """
        given = self.changes() if self.tournament.pk else self.values()
        options = {name: value for name, value in given.items() if name in OPTIONS}
        return {**options, "tiebreaks": self.tiebreaks()}

    def offered(self) -> str:
        """The parts of the form to show once the format can no longer be chosen."""
        return offered_by(self.tournament.rules)

    def in_words(self, name: str) -> str:
        # The labels of the formats hold markup.
        return self.tournament.get_format_display() if name == "format" else super().in_words(name)

    def has_folded_errors(self) -> bool:
        folded: tuple[str, ...] = ("target", "round_minutes", "seeding", "rated", "own_order")
        folded += tuple(ConcoursFields.base_fields)
        return any(name in folded or name.startswith("tiebreak") for name in self.errors)

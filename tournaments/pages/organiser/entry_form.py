"""The forms that change one entry."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from common.edit_form import EditForm
from common.names import MAX_NAME_LENGTH
from common.number_field import NumberField
from tournaments.actions.entry_changes import EDITABLE
from tournaments.models import Entry
from tournaments.pages.entering.forms import player_field, score_field

# Until round 1 settles how many there are.
ROUNDS_OFFERED = 8


class EntryForm(EditForm):
    name = forms.CharField(label=_("Team name"), max_length=MAX_NAME_LENGTH, required=False)
    checked_in = forms.BooleanField(label=_("Checked in"), required=False)
    pinned_table = NumberField(
        label=_("Fixed table"),
        help_text=_("For someone who cannot move easily. It applies from the next round."),
        required=False,
    )
    starting_score = score_field()

    def __init__(self, data: QueryDict | None, entry: Entry) -> None:
        tournament = entry.tournament
        paired = tournament.rounds.count()
        self.past_skips = [number for number in entry.skips if number <= paired]
        initial = {name: getattr(entry, name) for name in EDITABLE}
        initial["skips"] = [number for number in entry.skips if number > paired]
        initial["starting_score"] = entry.starting_score or None
        super().__init__(data, initial=initial)
        last = tournament.total_rounds or tournament.planned_rounds or ROUNDS_OFFERED
        coming = range(paired + 1, last + 1)
        can_skip = tournament.rules.rounds_can_be_skipped and not tournament.is_automatic
        if can_skip and (coming or self.data.get("skips")):
            too_late = _("Only a round that is still to be paired can be skipped.")
            self.fields["skips"] = forms.TypedMultipleChoiceField(
                label=_("Rounds to skip"),
                help_text=_("It is not paired in these rounds.")
                if tournament.rules.is_drawn_afresh
                else _("It loses its matches in these rounds by forfeit."),
                choices=[(n, _("Round %(round)d") % {"round": n}) for n in coming],
                coerce=int,
                error_messages={"invalid_choice": too_late},
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )
        unused = {
            "name": tournament.rules.players_enter_alone,
            "checked_in": not tournament.check_in,
            "pinned_table": tournament.is_automatic,
            "starting_score": not tournament.rules.is_drawn_afresh,
        }
        for name in filter(unused.get, unused):
            del self.fields[name]

    def changes(self) -> dict[str, Any]:
        changes = super().changes()
        if "skips" in changes:
            changes["skips"] += self.past_skips
        if "starting_score" in changes:
            changes["starting_score"] = changes["starting_score"] or 0
        return changes


class ReplacementForm(forms.Form):
    field_order = ["leaving"]

    coming = player_field(_("Who takes the place?"))
    is_new = forms.BooleanField(label=_("New, though a known player has that name"), required=False)

    def __init__(self, data: QueryDict | None, entry: Entry) -> None:
        super().__init__(data)
        self.fields["leaving"] = forms.TypedChoiceField(
            label=_("Who leaves?"),
            choices=[(player.pk, player.name) for player in entry.players],
            coerce=int,
            initial=entry.player_id,
            widget=forms.RadioSelect,
        )
        self.order_fields(self.field_order)

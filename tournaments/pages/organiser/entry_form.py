"""The forms that change one entry."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from common.forms import EditForm, NumberField
from common.names import MAX_NAME_LENGTH
from games.models import Match
from tournaments.actions.entry_changes import EDITABLE, rounds_to_come, unused_fields
from tournaments.details import detail_fields
from tournaments.limits import MOST_ENTRY_NUMBER
from tournaments.models import Entry
from tournaments.pages.entering.forms import name_the_unit, player_field, score_field


class EntryForm(EditForm):
    name = forms.CharField(label=_("Team name"), max_length=MAX_NAME_LENGTH, required=False)
    checked_in = forms.BooleanField(label=_("Checked in"), required=False)
    pinned_table = NumberField(
        label=_("Fixed table"),
        help_text=_("For someone who cannot move easily. It applies from the next round."),
        required=False,
    )
    starting_score = score_field()
    number = NumberField(label=_("Number"), required=False, max_value=MOST_ENTRY_NUMBER)

    def __init__(self, data: QueryDict | None, entry: Entry) -> None:
        tournament = entry.tournament
        paired = tournament.rounds.count()
        self.past_skips = [number for number in entry.skips if number <= paired]
        initial = {name: getattr(entry, name) for name in EDITABLE}
        initial["skips"] = [number for number in entry.skips if number > paired]
        initial["starting_score"] = entry.starting_score or None
        super().__init__(data, initial=initial)
        name_the_unit(self.fields["starting_score"], tournament)
        coming = rounds_to_come(tournament)
        if "skips" in tournament.rules.entry_options and (coming or self.data.get("skips")):
            too_late = _("Only a round that is still to be paired can be skipped.")
            self.fields["skips"] = forms.TypedMultipleChoiceField(
                label=_("Rounds to skip"),
                help_text=tournament.rules.words.skipping,
                choices=[(n, _("Round %(round)d") % {"round": n}) for n in coming],
                coerce=int,
                error_messages={"invalid_choice": too_late},
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )
        self.fields |= detail_fields()
        self.fields["contact"].help_text = _("Only organisers see the contact and the note.")
        hidden = {
            "paid": not (tournament.fee or entry.paid),
            "checked_in": not tournament.check_in,
            "starting_score": "starting_score" not in tournament.rules.entry_options,
        }
        for name in unused_fields(tournament).union(filter(hidden.get, hidden)):
            self.fields.pop(name, None)

    def changes(self) -> dict[str, Any]:
        changes = super().changes()
        if changes.get("number", 0) is None:
            del changes["number"]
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
        if not entry.tournament.is_open:
            self.fields["from_round"] = _first_round_field(entry)
        self.order_fields(self.field_order)


class StandInForm(forms.Form):
    """Who takes the seat of an entry that withdraws."""

    def __init__(self, data: QueryDict | None, free: Sequence[Entry]) -> None:
        super().__init__(data)
        # A page that offered somebody who is no longer free must not go on without them.
        if free or self.data.get("stand_in"):
            self.fields["stand_in"] = forms.TypedChoiceField(
                label=_("Who takes the seat in this round?"),
                choices=[*((entry.pk, str(entry)) for entry in free), ("", _("Nobody"))],
                initial=free[0].pk if free else "",
                coerce=int,
                empty_value=None,
                required=False,
                error_messages={"invalid_choice": _("That entry is no longer free. Choose again.")},
                widget=forms.RadioSelect,
            )

    def stand_in(self) -> int | None:
        return self.cleaned_data.get("stand_in")


def _first_round_field(entry: Entry) -> forms.TypedChoiceField:
    """The choice of a substitute's first round. It opens on the first that is not yet played."""
    tournament = entry.tournament
    paired = tournament.rounds.count()
    unplayed = entry.places.filter(pairing__legs__match__status=Match.Status.PENDING)
    first = min(unplayed.values_list("round__number", flat=True), default=paired + 1)
    choices = []
    for number in range(1, paired + (1 if tournament.is_finished else 2)):
        label = _("Round %(round)d, already played") if number < first else _("Round %(round)d")
        choices.append((number, label % {"round": number}))
    return forms.TypedChoiceField(
        label=_("From which round?"),
        help_text=_("Matches from that round on count for the substitute, in the ratings too."),
        choices=choices,
        initial=min(first, len(choices)),
        coerce=int,
        empty_value=None,
        required=False,
    )

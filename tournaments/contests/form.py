"""A contest's options as a form."""

from datetime import datetime
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from common.edit_form import EditForm
from common.errors import Invalid
from common.moments import LOCAL_TIME, read_moment
from common.number_field import NumberField
from tournaments.limits import MOST_MATCHES
from tournaments.models import Tournament

FIXED_ONCE_STARTED = ("entries_close_at", "budget", "members_only")


class ContestForm(EditForm):
    name = forms.CharField(label=_("Name"), max_length=100)
    description = forms.CharField(
        label=_("Brief"),
        required=False,
        widget=forms.Textarea({"rows": 6}),
        help_text=_("What the authors are asked to do, and any rules of your own."),
    )
    entries_close_at = forms.CharField(
        label=_("Deadline"), required=False, widget=forms.TextInput({"type": "datetime-local"})
    )
    members_only = forms.BooleanField(label=_("Only the club's members can enter"), required=False)
    share_source = forms.BooleanField(
        label=_("Organisers can read the sources and the logs"),
        required=False,
        help_text=_("Authors are told so. It cannot be turned on once somebody has submitted."),
    )
    # A box called `matches` would hide the form's own `matches()` from scripts.
    budget = NumberField(
        min_value=2,
        max_value=MOST_MATCHES,
        label=_("Matches in the final"),
        required=False,
        help_text=_("Left empty, it is 50 for each entry."),
    )

    def __init__(self, data: QueryDict | None, contest: Tournament) -> None:
        """`contest` is the one to edit, or an unsaved one that holds the defaults."""
        self.contest, self.zone = contest, contest.club.zone
        names = self.base_fields.keys() - {"shown", "budget"}
        initial = {name: getattr(contest, name) for name in names} | {"budget": contest.matches}
        if deadline := contest.entries_close_at:
            initial["entries_close_at"] = deadline.astimezone(self.zone).strftime(LOCAL_TIME)
        super().__init__(data, initial=initial)
        self.fields["entries_close_at"].help_text = _(
            "In the club's time zone, %(zone)s. The final then starts by itself. "
            "Left empty, you start it."
        ) % {"zone": self.zone.key.replace("_", " ")}
        if not contest.is_open:
            for name in FIXED_ONCE_STARTED:
                # A page opened before the final keeps it, so that a change is not dropped.
                if name not in self.as_shown:
                    del self.fields[name]

    def clean_entries_close_at(self) -> datetime | None:
        return read_moment(self.cleaned_data["entries_close_at"], self.zone)

    def options(self) -> dict[str, Any]:
        """The options that the form gives. For a stored contest, only those that were changed.

        A new deadline that has passed is refused: it would start the final, which cannot be undone.
        """
        options = self.changes() if self.contest.pk else self.values()
        if "budget" in options:
            options["matches"] = options.pop("budget")
        deadline = options.get("entries_close_at")
        if deadline and deadline < timezone.now():
            message = _("That time has passed. Give a later one, or leave it empty.")
            raise Invalid("entries_close_at", str(message))
        return options

"""The forms that choose the second folder, and the backup to restore."""

from typing import Any

from django import forms
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.template.defaultfilters import filesizeformat
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from sixtyfive.backups.folders import KeptBackup, backups_within_reach

OCCASIONS = {
    "round": _("At a round’s start or end"),
    "finish": _("At a tournament’s finish"),
    "stop": _("When the site stopped"),
    "manual": _("Made by an admin"),
    "upgrade": _("Before an upgrade"),
    "restore": _("Before a restore"),
}


class SecondFolderForm(forms.Form):
    folder = forms.CharField(
        label=_("Folder"),
        required=False,
        max_length=1000,
        help_text=_("Its full path on the computer that runs the site. Leave it empty for none."),
    )


class RestoreForm(forms.Form):
    name = forms.ChoiceField(label=_("A backup"), required=False, widget=forms.RadioSelect)
    file = forms.FileField(
        label=_("A backup file"), required=False, widget=forms.FileInput({"accept": ".zip"})
    )

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        if choices := [(one.name, _label(one)) for one in backups_within_reach()]:
            self.fields["name"].choices = choices  # type: ignore[attr-defined]
            self.order_fields(["file"])
        else:
            del self.fields["name"]


def _label(backup: KeptBackup) -> str:
    parts = [
        naturaltime(backup.made_at),
        f"{date_format(backup.made_at, 'DATETIME_FORMAT')} UTC",
        OCCASIONS.get(backup.occasion),
        filesizeformat(backup.size),
    ]
    return " · ".join(str(part) for part in parts if part)

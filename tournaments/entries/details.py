"""What an organiser notes about an entry: the checks on it, and its fields in a form."""

from dataclasses import dataclass

from django import forms
from django.utils.translation import gettext_lazy as _

from common.errors import check_length
from common.names import clean_name
from tournaments.models import Entry, Tournament

DETAILS = ("affiliation", "contact", "note", "paid")
# Free text about people. The audit log says that it changed, and never what it holds.
UNLOGGED = ("contact", "note")


@dataclass(frozen=True)
class Details:
    affiliation: str = ""
    contact: str = ""
    note: str = ""
    paid: bool = False


NO_DETAILS = Details()


def check_details(entry: Entry) -> None:
    """Tidy an entry's texts. Raises `Invalid` for one that is too long."""
    for name in "affiliation", "contact", "note":
        text = clean_name(getattr(entry, name))
        check_length(name, text, Entry._meta.get_field(name).max_length)  # type: ignore[arg-type, union-attr]
        setattr(entry, name, text)


def detail_fields() -> dict[str, forms.Field]:
    known = forms.TextInput({"list": "known-affiliations", "autocomplete": "off"})
    return {
        "affiliation": forms.CharField(
            label=_("Club or town"), max_length=100, required=False, widget=known
        ),
        "contact": forms.CharField(label=_("E-mail or phone"), max_length=200, required=False),
        "note": forms.CharField(label=_("Note"), max_length=500, required=False),
        "paid": forms.BooleanField(label=_("Paid"), required=False),
    }


def known_affiliations(tournament: Tournament) -> list[str]:
    entries = tournament.entries.exclude(affiliation="").order_by("affiliation")
    return list(entries.values_list("affiliation", flat=True).distinct()[:200])

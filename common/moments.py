"""A date and time that a person gives: how a page reads it, and the one check on it."""

from datetime import UTC, datetime, timedelta, tzinfo
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext as _

from common.errors import Invalid

LOCAL_TIME = "%Y-%m-%dT%H:%M"
YEARS = range(1900, 3000)
CLOCK_SLACK = timedelta(minutes=10)


def check_moment(field: str, moment: datetime | None) -> None:
    """Refuse a mistyped year, and a local time that the change to summer time skips."""
    if moment is None:
        return
    if moment.year not in YEARS:
        raise Invalid(field, _("Check the year."))
    if moment.astimezone(UTC).astimezone(moment.tzinfo).time() != moment.time():
        raise Invalid(field, _("The clocks go forward that night, and skip this time."))


def check_past(field: str, moment: datetime | None) -> None:
    """Check the time of something that has happened, allowing for a phone's fast clock."""
    check_moment(field, moment)
    if moment and moment > timezone.now() + CLOCK_SLACK:
        raise Invalid(field, _("That time is still to come."))


def in_zone(moment: datetime, zone: tzinfo) -> datetime:
    """The moment, taken to be in `zone` unless it has an offset of its own."""
    return moment if timezone.is_aware(moment) else moment.replace(tzinfo=zone)


def read_moment(text: str, zone: tzinfo) -> datetime | None:
    """The moment typed in a form's `datetime-local` box. With no offset, it is in `zone`."""
    if not text:
        return None
    try:
        return in_zone(datetime.fromisoformat(text), zone)
    except ValueError:
        raise forms.ValidationError(_("Give a date and a time.")) from None


class LocalTimeField(forms.CharField):
    """A date and time in a club's time zone."""

    def __init__(self, zone: tzinfo, **options: Any) -> None:
        super().__init__(widget=forms.TextInput({"type": "datetime-local"}), **options)
        self.zone = zone

    def prepare_value(self, value: Any) -> Any:
        is_moment = isinstance(value, datetime)
        return value.astimezone(self.zone).strftime(LOCAL_TIME) if is_moment else value

    def clean(self, value: Any) -> datetime | None:
        return read_moment(super().clean(value), self.zone)

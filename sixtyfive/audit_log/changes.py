"""What an event changed, field by field."""

from contextlib import suppress
from typing import Any

from django.apps import apps
from django.core.exceptions import FieldDoesNotExist
from django.db import models
from django.utils import formats, timezone
from django.utils.dateparse import parse_datetime
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubs.models import AuditEvent, Membership
from games.sheets import Sheet
from sixtyfive.audit_log.labels import REFERENCES, Labels

# For the keys that are no field of the event's subject, or one that has no name of its own.
FIELD_NAMES = {
    "admin": gettext_lazy("Site admin"),
    "active": gettext_lazy("Can log in"),
    "role": gettext_lazy("Role"),
    "tournaments": gettext_lazy("Tournaments"),
    "retired": gettext_lazy("Retired"),
    "disabled": gettext_lazy("Disabled"),
}


def changes_of(event: AuditEvent, labels: Labels) -> list[str]:
    before, after = event.before or {}, event.after or {}
    if "sheet" in after:
        return _result(before.get("sheet"), after["sheet"], str(labels.facts(event)["subject"]))
    lines = []
    for key in sorted((before.keys() & after.keys()) - {"player"}):
        if before[key] != after[key]:
            field = _field(event, key)
            name = FIELD_NAMES.get(key) or capfirst(field.verbose_name if field else key)
            old, new = (_value(facts[key], key, field, labels) for facts in (before, after))
            lines.append(
                _("%(field)s: %(old)s → %(new)s") % {"field": name, "old": old, "new": new}
            )
    return lines


def _result(old: dict[str, Any] | None, new: dict[str, Any] | None, sides: str) -> list[str]:
    lines = [sides]
    if new:
        lines.append(_("Result: %(score)s") % {"score": _score(Sheet.from_json(new))})
    if old:
        lines.append(_("Before: %(score)s") % {"score": _score(Sheet.from_json(old))})
    return lines


def _score(sheet: Sheet) -> str:
    if sheet.victory_points is None:
        return {
            "NS": _("the first side forfeited"),
            "EW": _("the second side forfeited"),
        }.get(sheet.forfeit, _("both sides forfeited"))
    ns, ew = sheet.victory_points
    notes = [f"{ours}–{theirs}" for ours, theirs in sheet.deals]
    if sheet.time_called:
        notes.append(_("time was called"))
    if ns == ew:
        notes.append(_("the first side won") if sheet.winner == "NS" else _("the second side won"))
    return f"{ns}–{ew} ({', '.join(notes)})" if notes else f"{ns}–{ew}"


def _field(event: AuditEvent, key: str) -> "models.Field[Any, Any] | None":
    kind = event.subject.partition(":")[0]
    for model in apps.get_models():
        if model._meta.model_name == kind:
            with suppress(FieldDoesNotExist):
                field = model._meta.get_field(key)
                return field if isinstance(field, models.Field) else None
    return None


def _value(value: Any, key: str, field: "models.Field[Any, Any] | None", labels: Labels) -> str:
    if value in (None, "", []):
        return "—"
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if key in REFERENCES:
        return labels.of(REFERENCES[key], value)
    if key == "role":
        return str(Membership.Role(value).label)
    if isinstance(value, list):
        return ", ".join(map(str, value))
    if isinstance(field, models.DateTimeField) and (moment := parse_datetime(value)):
        return formats.date_format(timezone.localtime(moment), "DATETIME_FORMAT")
    choices = dict(field.flatchoices) if field else {}
    return str(choices.get(value, formats.localize(value)))

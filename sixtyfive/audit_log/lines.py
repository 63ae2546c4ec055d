"""Events as an organiser reads them."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from clubs.models import AuditEvent, Club
from sixtyfive.audit_log.changes import changes_of
from sixtyfive.audit_log.labels import Labels
from sixtyfive.audit_log.sentences import CORRECTION, SENTENCES


@dataclass(frozen=True)
class Line:
    event: AuditEvent
    who: str
    sentence: str
    details: list[str]
    tournament_id: int | None
    tournament: str


def events_of(club: Club | None, tournament: int | None = None) -> QuerySet[AuditEvent]:
    """A club's events, newest first. With no club, the site's own: accounts, bots and backups."""
    events = AuditEvent.objects.filter(club=club).select_related("actor").order_by("-pk")
    return events.filter(after__tournament=tournament) if tournament else events


def lines_of(club: Club | None, events: Sequence[AuditEvent]) -> list[Line]:
    labels = Labels(events)
    with timezone.override(club.zone if club else None):
        return [_line(event, labels) for event in events]


def _line(event: AuditEvent, labels: Labels) -> Line:
    after, facts = event.after or {}, labels.facts(event)
    corrected = event.verb == "record_result" and event.before
    sentence = CORRECTION if corrected else SENTENCES.get(event.verb) or event.verb
    if event.actor:
        who = event.actor.username
    elif "entry" in after:
        who = _("%(entry)s, by its private link") % {"entry": facts["entry"]}
    else:
        who = _("No account")
    tournament = after.get("tournament")
    name = labels.of("tournament", tournament, event) if tournament else ""
    details = changes_of(event, labels) + labels.also(event)
    return Line(event, who, str(sentence) % facts, details, tournament, name)

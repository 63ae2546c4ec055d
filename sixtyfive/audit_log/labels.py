"""Today's names for the ids in a page of events, read in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from clubs.models import AuditEvent, Membership, Player, User
from clubs.privacy import FULL_NAMES
from games.models import Bot, BotVersion, Match
from tournaments.models import Entry, Season, Tournament

# The keys of an event's facts that hold ids, and what they are the ids of.
REFERENCES = {
    "tournament": "tournament",
    "tournaments": "tournament",
    "entry": "entry",
    "entries": "entry",
    "player": "player",
    "players": "player",
    "user": "user",
}
MOST_NAMED = 6


class Labels:
    def __init__(self, events: Sequence[AuditEvent]) -> None:
        wanted: dict[str, set[int]] = defaultdict(set)
        for event in events:
            for kind, pk in _references(event):
                wanted[kind].add(pk)
        self._labels = {
            (kind, row.pk): _label(row)
            for kind, rows in _sources().items()
            for row in rows.filter(pk__in=wanted[kind])
        }

    def of(self, kind: str, ids: int | list[int]) -> str:
        pks = ids if isinstance(ids, list) else [ids]
        names = ", ".join(self._labels.get((kind, pk), f"#{pk}") for pk in pks[:MOST_NAMED])
        if (more := len(pks) - MOST_NAMED) <= 0:
            return names
        message = ngettext("%(names)s and %(more)s other", "%(names)s and %(more)s others", more)
        return message % {"names": names, "more": more}

    def facts(self, event: AuditEvent) -> dict[str, object]:
        """What a sentence can mention. Anything that has been erased shows as a dash."""
        before, after = event.before or {}, event.after or {}
        known = {key: value for key, value in (before | after).items() if value is not None}
        facts: dict[str, object] = defaultdict(lambda: "—", known)
        for key in REFERENCES.keys() & known.keys():
            facts[key] = self.of(REFERENCES[key], known[key])
        if "player" in before:
            facts["old_player"] = self.of("player", before["player"])
        if "role" in known:
            facts["role"] = Membership.Role(known["role"]).label
        kind, pk = _subject(event)
        facts["subject"] = self._labels.get((kind, pk)) or known.get("name") or f"#{pk}"
        return facts


def _subject(event: AuditEvent) -> tuple[str, int]:
    kind, _colon, pk = event.subject.partition(":")
    return kind, int(pk)


def _references(event: AuditEvent) -> Iterator[tuple[str, int]]:
    yield _subject(event)
    for facts in event.before or {}, event.after or {}:
        for key in REFERENCES.keys() & facts.keys():
            pks = facts[key] if isinstance(facts[key], list) else [facts[key]]
            yield from ((REFERENCES[key], pk) for pk in pks[:MOST_NAMED] if pk is not None)


def _sources() -> dict[str, QuerySet[Any]]:
    return {
        "user": User.objects.all(),
        "player": Player.objects.all(),
        "entry": Entry.objects.with_players(),
        "tournament": Tournament.objects.all(),
        "season": Season.objects.all(),
        "match": Match.objects.select_related("ns__a", "ns__b", "ew__a", "ew__b"),
        "bot": Bot.objects.all(),
        "botversion": BotVersion.objects.select_related("bot"),
    }


def _label(row: object) -> str:
    if isinstance(row, Match):
        sides = {"ns": FULL_NAMES.team(row.ns), "ew": FULL_NAMES.team(row.ew)}
        return _("%(ns)s against %(ew)s") % sides
    return FULL_NAMES.player(row) if isinstance(row, Player) else str(row)

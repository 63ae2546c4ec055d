"""Entries and players under the names that they had when an event happened.

Events refer to people by id, so that a name can be erased. An earlier name is therefore found by
starting from today's, or from the last one of a deleted entry, and undoing the later changes.
"""

from collections import defaultdict
from collections.abc import Collection
from copy import copy
from typing import NamedTuple

from clubs.models import AuditEvent, Player, Team
from clubs.privacy import FULL_NAMES
from tournaments.models import Entry


class _Makeup(NamedTuple):
    name: str
    players: list[int]
    namesake: int = 0


class Past:
    """Finds the names that things had at the time of an event.

    It takes a fixed number of queries. `tournaments` are where deleted entries are sought.
    """

    def __init__(
        self, entries: Collection[int], players: Collection[int], tournaments: Collection[int]
    ) -> None:
        self._changes = _events("entry", entries, "update_entry", "replace_player", "remove_entry")
        self._makeups = _last_makeups(entries, tournaments, self._changes)
        replaced = (e.before or {} for events in self._changes.values() for e in events)
        wanted = {*players, *(before["player"] for before in replaced if "player" in before)}
        wanted.update(pk for makeup in self._makeups.values() for pk in makeup.players)
        self._players = Player.objects.in_bulk(wanted)
        self._renames = _events("player", wanted, "rename_player")

    def player(self, pk: int, event: AuditEvent) -> str:
        return FULL_NAMES.player(self._player(pk, event))

    def entry(self, pk: int, event: AuditEvent) -> str | None:
        if pk not in self._makeups:
            return None
        name, ids, namesake = self._makeups[pk]
        for change in self._changes[pk]:
            before, after = change.before or {}, change.after or {}
            if change.pk >= event.pk and change.verb == "replace_player":
                ids = [before["player"] if one == after["player"] else one for one in ids]
            elif change.pk >= event.pk and "name" in before:
                name, namesake = before["name"], 0
        players = [self._player(one, event) for one in sorted(ids)]
        entry = Entry(pk=pk, name=name, namesake=namesake)
        if len(players) == 2:
            entry.team = Team(a=players[0], b=players[1])
        else:
            entry.player = players[0]
        return str(entry)

    def _player(self, pk: int, event: AuditEvent) -> Player:
        # A deleted player is shown like an anonymised one, by number.
        player = copy(self._players.get(pk)) or Player(pk=pk, anonymised=True)
        for rename in self._renames[pk]:
            if rename.pk >= event.pk and rename.before:
                player.name = rename.before["name"]
        return player


def _events(kind: str, ids: Collection[int], *verbs: str) -> dict[int, list[AuditEvent]]:
    """The logged events by the id of their subject, the newest first."""
    events = AuditEvent.objects.filter(subject__in=[f"{kind}:{pk}" for pk in ids], verb__in=verbs)
    by_subject = defaultdict(list)
    for event in events.order_by("-pk"):
        by_subject[int(event.subject.partition(":")[2])].append(event)
    return by_subject


def _last_makeups(
    entries: Collection[int], tournaments: Collection[int], changes: dict[int, list[AuditEvent]]
) -> dict[int, _Makeup]:
    makeups = {}
    for deletion, *_earlier in _events("tournament", tournaments, "delete_tournament").values():
        for pk, name, players in (deletion.after or {}).get("roster", ()):
            if pk in entries:
                makeups[pk] = _Makeup(name, players)
    for pk, (last, *_earlier) in changes.items():
        if last.verb == "remove_entry" and last.after:
            makeups[pk] = _Makeup(last.after.get("name", ""), last.after["players"])
    for entry in Entry.objects.with_players().filter(pk__in=entries):
        makeups[entry.pk] = _Makeup(entry.name, [one.pk for one in entry.players], entry.namesake)
    return makeups

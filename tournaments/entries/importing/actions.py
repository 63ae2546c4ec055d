"""Opening a list of entries, matching its names to the club's players, and entering it whole."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Any

from django.utils.translation import gettext as _

from clubs.lists.opening import Chosen, ListKind, OpenList, open_list
from clubs.locks import ATTEMPTS, lock_club, state_of_people, too_busy
from clubs.models import Club, Player, User
from clubs.throttling import Limit
from common.errors import Conflict, Invalid
from common.names import NearNames, name_key
from common.spreadsheets.rows import SpreadsheetError, gettext_noop
from tournaments.entries.actions import NewEntry, entry_size, plan_entries
from tournaments.entries.importing.columns import guess_layout
from tournaments.entries.importing.headings import ROLES
from tournaments.entries.importing.parsing import (
    EntryList,
    ListedEntry,
    list_entries,
    read_entry_file,
)
from tournaments.lock import changing, reread
from tournaments.models import Entry, Tournament

# Any account can make a club, and reading a large workbook is slow.
LISTS_READ = Limit("entry lists", 300, timedelta(hours=1))

# By the number of players in an entry.
_KINDS = {
    size: ListKind(
        name, ROLES, partial(read_entry_file, size=size), partial(guess_layout, size=size)
    )
    for size, name in ((1, "players"), (2, "teams"))
}

# For a name in the list: the id of the player that it means, or None for a new player.
Choices = Mapping[str, int | None]


def open_entry_list(
    actor: User, tournament: Tournament, source: bytes | str, chosen: Chosen, field: str
) -> OpenList:
    if tournament.for_bots:
        raise Invalid(field, _("This tournament is for bots, which cannot be entered from a file."))
    if not actor.is_superuser:
        LISTS_READ.spend(actor.pk)
    return open_list(tournament.club, _KINDS[entry_size(tournament)], source, chosen, field)


def entries_in(opened: OpenList, tournament: Tournament, leave_out: bool) -> EntryList:
    return list_entries(opened.spreadsheet, opened.layout, entry_size(tournament), leave_out)


@dataclass(frozen=True)
class TypedName:
    """A name from a list, with the club's players whom it may mean.

    `same` are the players of that name; `near` are offered only when there is none.
    """

    name: str
    same: Sequence[Player]
    near: Sequence[Player]

    @property
    def is_in_doubt(self) -> bool:
        return bool(self.near) or len(self.same) > 1


# Each entry of a list, with whom its names may mean.
Matched = list[tuple[ListedEntry, list[TypedName]]]


def match_names(club: Club, listed: Sequence[ListedEntry]) -> Matched:
    known = _players_by_key(club)
    typed = {name_key(name) for entry in listed for name in entry.players}
    # A player whom the list names exactly is not also the one behind a misspelling.
    spare = NearNames(same[0].name for key, same in known.items() if key not in typed)

    def match(name: str) -> TypedName:
        if same := known.get(name_key(name)):
            return TypedName(name, same, ())
        return TypedName(name, (), [p for near in spare.near(name) for p in known[name_key(near)]])

    return [(entry, [match(name) for name in entry.players]) for entry in listed]


def already_entered(
    tournament: Tournament, listed: Sequence[ListedEntry], choices: Choices
) -> list[SpreadsheetError]:
    """A problem for each row of a list with a player who is already in the tournament."""
    known = _players_by_key(tournament.club)
    meant = {key: same[0].pk for key, same in known.items() if len(same) == 1}
    chosen = {**meant, **{name_key(name): pk for name, pk in choices.items()}}
    rows = {pk: e.row for e in listed for name in e.players if (pk := chosen.get(name_key(name)))}
    return _entered(tournament, rows)


def without_those_entered(
    tournament: Tournament, listed: EntryList, choices: Choices
) -> tuple[EntryList, Choices]:
    """The list with those rows left out, unless they are all of it, and the choices that remain."""
    problems = already_entered(tournament, listed.entries, choices)
    rows = {problem.row for problem in problems}
    kept = [entry for entry in listed.entries if entry.row not in rows]
    if not kept:
        return listed, choices
    gone = {name_key(name) for e in listed.entries if e.row in rows for name in e.players}
    left_out = sorted([*listed.left_out, *problems], key=lambda problem: problem.row or 0)
    return EntryList(kept, left_out), {
        n: pk for n, pk in choices.items() if name_key(n) not in gone
    }


def import_entries(
    actor: User | None,
    tournament: Tournament,
    listed: Sequence[ListedEntry],
    choices: Choices | None = None,
) -> list[Entry]:
    """Add all the entries of a list, or none.

    A name with no choice means the club's one player of that name, or else a new player: a near
    match is never assumed.
    """
    # On SQLite the lock stops the whole site's writes, so the rows are made before taking it.
    for _attempt in range(ATTEMPTS):
        seen = _state_of(tournament)
        reread(tournament)
        planned = plan_entries(tournament, _new_entries(tournament, listed, choices))
        with changing(tournament):
            lock_club(tournament.club)
            if _state_of(tournament) == seen:
                return planned.store(actor, tournament)
    raise too_busy()


def _state_of(tournament: Tournament) -> list[object]:
    """A value that differs once anything but a result has changed the tournament or its people."""
    options: Any = Tournament.objects.filter(pk=tournament.pk).values().first() or {}
    entries = tournament.entries.order_by("pk")
    return [
        {**options, "revision": None, "changed_at": None},
        list(entries.values_list("pk", "team", "player", "withdrawn", "waiting", "seeding")),
        state_of_people(tournament.club),
    ]


def _new_entries(
    tournament: Tournament, listed: Sequence[ListedEntry], choices: Choices | None
) -> list[NewEntry]:
    known = _players_by_key(tournament.club)
    chosen = _chosen(known, listed, choices or {})
    rows: dict[int, int] = {}
    new = []
    for entry in listed:
        players = [chosen.get(name_key(n)) or _named(known, n, entry.row) for n in entry.players]
        for player in (player for player in players if player.pk):
            if player.pk in rows:
                message = _("Row %(row)s: %(name)s is already entered in row %(first)s.")
                facts = {"row": entry.row, "name": player.name, "first": rows[player.pk]}
                raise Invalid("file", message % facts)
            rows[player.pk] = entry.row
        new.append(NewEntry(players, entry.name, details=entry.details))
    if problems := _entered(tournament, rows):
        raise Conflict(problems[0].worded(_), "entered")
    return new


def _entered(tournament: Tournament, rows: Mapping[int, int]) -> list[SpreadsheetError]:
    """A problem for each row with a player who is entered. `rows` gives each known player's row."""
    entries = tournament.entries.with_players().filter(withdrawn=False)
    twice = [(rows[p.pk], p.name) for entry in entries for p in entry.players if p.pk in rows]
    names = dict(sorted(twice, reverse=True))
    message = gettext_noop("%(name)s is already in this tournament.")
    return [SpreadsheetError(message, row=row, name=names[row]) for row in sorted(names)]


def _chosen(
    known: Mapping[str, list[Player]], listed: Sequence[ListedEntry], choices: Choices
) -> dict[str, Player]:
    by_id = {player.pk: player for same in known.values() for player in same}
    typed = {name_key(name): name for entry in listed for name in entry.players}
    chosen = {}
    for name, pk in choices.items():
        if (key := name_key(name)) not in typed:
            raise Invalid("choices", _("The list has no %(name)s.") % {"name": key[:100]})
        if pk is not None and pk not in by_id:
            raise Invalid("choices", _("This club has no player %(id)d.") % {"id": pk})
        chosen[key] = Player(name=typed[key]) if pk is None else by_id[pk]
    return chosen


def _named(known: Mapping[str, list[Player]], name: str, row: int) -> Player:
    same = known.get(name_key(name), [])
    if len(same) > 1:
        message = _("Row %(row)s: several players are called %(name)s. Choose which one this is.")
        raise Invalid("file", message % {"row": row, "name": name})
    return same[0] if same else Player(name=name)


def _players_by_key(club: Club) -> dict[str, list[Player]]:
    known = defaultdict(list)
    for player in club.players.filter(merged_into=None, anonymised=False).order_by("pk"):
        known[player.key].append(player)
    return dict(known)

"""Which of the club's players each name in an entry list may be."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import IO

from django.utils.translation import gettext as _

from clubs.models import Club, Player, User
from clubs.throttling import Limit
from common.errors import Invalid
from common.names import NearNames, name_key
from common.spreadsheets import MAX_BYTES, SpreadsheetError
from tournaments.entry_import.parsing import ListedEntry, read_entries
from tournaments.models import Tournament

# Any account can make a club, and reading a large workbook is slow.
LISTS_READ = Limit("entry lists", 300, timedelta(hours=1))


@dataclass(frozen=True)
class TypedName:
    """`same` are the players of that name; `near` are offered only when there is none."""

    name: str
    same: Sequence[Player]
    near: Sequence[Player]


def read_list(
    actor: User, tournament: Tournament, file: IO[bytes] | None = None, text: str = ""
) -> list[ListedEntry]:
    field = "text" if text.strip() else "file"
    if tournament.for_bots:
        raise Invalid(field, _("This tournament is for bots, which cannot be entered from a file."))
    if (file is not None) == (field == "text"):
        raise Invalid("file", _("Choose a file or paste a list, one or the other."))
    if not actor.is_superuser:
        LISTS_READ.spend(actor.pk)
    try:
        source = text if file is None else file.read(MAX_BYTES + 1)
        return read_entries(source, 1 if tournament.rules.players_enter_alone else 2)
    except SpreadsheetError as error:
        raise Invalid(field, error.worded(_)) from None


def players_by_key(club: Club) -> dict[str, list[Player]]:
    known = defaultdict(list)
    for player in club.players.filter(merged_into=None, anonymised=False).order_by("pk"):
        known[player.key].append(player)
    return dict(known)


def match_names(club: Club, listed: Sequence[ListedEntry]) -> list[list[TypedName]]:
    known = players_by_key(club)
    typed = {name_key(name) for entry in listed for name in entry.players}
    # A player whom the list names exactly is not also the one behind a misspelling.
    spare = NearNames(same[0].name for key, same in known.items() if key not in typed)

    def match(name: str) -> TypedName:
        if same := known.get(name_key(name)):
            return TypedName(name, same, ())
        return TypedName(name, (), [p for near in spare.near(name) for p in known[name_key(near)]])

    return [[match(name) for name in entry.players] for entry in listed]

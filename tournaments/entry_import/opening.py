"""Opening a list of entries for a tournament."""

from datetime import timedelta
from functools import partial

from django.utils.translation import gettext as _

from clubs.lists.opening import Chosen, ListKind, OpenList, open_list
from clubs.models import User
from clubs.throttling import Limit
from common.errors import Invalid
from tournaments.entry_import.columns import guess_layout
from tournaments.entry_import.parsing import EntryList, list_entries, read_entry_file
from tournaments.entry_import.roles import ROLES
from tournaments.models import Tournament

# Any account can make a club, and reading a large workbook is slow.
LISTS_READ = Limit("entry lists", 300, timedelta(hours=1))

# By the number of players in an entry.
_KINDS = {
    size: ListKind(
        name, ROLES, partial(read_entry_file, size=size), partial(guess_layout, size=size)
    )
    for size, name in ((1, "players"), (2, "teams"))
}


def open_entry_list(
    actor: User, tournament: Tournament, source: bytes | str, chosen: Chosen, field: str
) -> OpenList:
    if tournament.for_bots:
        raise Invalid(field, _("This tournament is for bots, which cannot be entered from a file."))
    if not actor.is_superuser:
        LISTS_READ.spend(actor.pk)
    return open_list(tournament.club, _KINDS[_size(tournament)], source, chosen, field)


def entries_in(opened: OpenList, tournament: Tournament, leave_out: bool) -> EntryList:
    return list_entries(opened.spreadsheet, opened.layout, _size(tournament), leave_out)


def _size(tournament: Tournament) -> int:
    return 1 if tournament.rules.players_enter_alone else 2

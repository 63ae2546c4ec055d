"""Makes a friendly of an online table at which four of a club's players sat."""

from collections.abc import Iterator
from contextlib import contextmanager

from clubs.locks import lock_club
from games.models import Table
from games.online.hosts import Host
from games.scoring.sheets import Sheet
from tournaments.friendlies.actions import record_online_friendly


class FriendlyHost(Host):
    @contextmanager
    def locked(self, table: Table) -> Iterator[None]:
        assert table.club
        lock_club(table.club)
        yield

    def store(self, table: Table, sheet: Sheet) -> None:
        table.match = record_online_friendly(table, sheet)

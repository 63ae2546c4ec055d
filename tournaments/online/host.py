"""Enters the result of a tournament's online table."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.translation import gettext as _

from common.errors import Conflict
from engine.record import FairCards
from games.models import Match, Table
from games.online.hosts import Host
from games.sheets import Sheet
from tournaments.actions.results import changing_result, write_result
from tournaments.history.cards import proof_of
from tournaments.models import Pairing


class TournamentHost(Host):
    # It leads to the one copy of the tournament that the lock saves on its way out.
    _pairing: Pairing

    @contextmanager
    def locked(self, table: Table) -> Iterator[None]:
        with changing_result(_match_at(table)) as self._pairing:
            yield

    def store(self, table: Table, sheet: Sheet) -> None:
        write_result(None, "record_result", self._pairing, _match_at(table), sheet)

    def fair_cards(self, table: Table) -> FairCards | None:
        return proof_of(_match_at(table))


def _match_at(table: Table) -> Match:
    try:
        assert table.match
    except Match.DoesNotExist:
        raise Conflict(_("Someone has just removed it. Reload the page."), "gone") from None
    return table.match

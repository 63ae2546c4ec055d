"""How a higher app takes the result of a table. `settings.TABLE_HOSTS` names the classes."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager

from django.conf import settings
from django.utils.module_loading import import_string

from clubs import audit
from clubs.models import User
from engine.record import FairCards
from games.models import Seat, Table
from games.scoring.sheets import Sheet

# The host of a table at which four of a club's players sat down by themselves.
FRIENDLY = "friendly"


class Host(ABC):
    @abstractmethod
    def locked(self, table: Table) -> AbstractContextManager[object]:
        """Take the locks that come before the table's own: the tournament's, then the match's.

        It is entered only for the write that ends the match, inside that write's transaction.
        """

    @abstractmethod
    def store(self, table: Table, sheet: Sheet) -> None:
        """Store the completed sheet on `table.match`, setting that first if there is none.

        It is called once, under `locked`. The cards are then added to the match's deals.
        """

    def forfeits_no_shows(self, table: Table) -> bool:
        """Whether the players are expected now, so that a side which does not come forfeits."""
        return False

    def log_seat(self, actor: User | None, verb: str, table: Table, seat: Seat) -> None:
        """Log that a seat was freed or moved. The table's lock is held."""
        log_seat(actor, verb, table, seat)

    def fair_cards(self, table: Table) -> FairCards | None:
        """What proves, in the table's record, that its cards were not chosen."""
        return None


def log_seat(actor: User | None, verb: str, table: Table, seat: Seat) -> None:
    audit.log(table.club, actor, verb, seat, after={"seat": seat.seat})


def host_of(table: Table) -> Host | None:
    return import_string(settings.TABLE_HOSTS[table.host])() if table.host else None


def is_arranged(table: Table) -> bool:
    """Whether the table was opened for a match that already existed, such as a tournament's."""
    return table.host not in ("", FRIENDLY)

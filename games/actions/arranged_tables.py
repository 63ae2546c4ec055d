"""Tables for matches that already exist, such as a tournament's. Callers hold the transaction."""

from collections.abc import Sequence

from django.db.models import F, QuerySet

from games.card_table.records import seated
from games.models import Match, Seal, Seat, Table


def open_tables_for(matches: Sequence[Match], host: str, seconds: int | None) -> list[Table]:
    """Open a table for each saved match, with its seed, its length and its four players.

    Each seat is kept for its player, and play starts when all four have arrived. The cards
    stay hidden until `reveal_tables`.
    """
    tables, seats = [], []
    for match in matches:
        same = ("club_id", "seed", "target", "fixed_deals", "can_draw", "rated")
        table = Table(match=match, host=host, seconds=seconds, hidden=True)
        for name in same:
            setattr(table, name, getattr(match, name))
        tables.append(table)
        seats += [
            Seat(table=table, seat=seat, player=player, user_id=player.user_id, arrived=False)
            for seat, player in seated(match).items()
        ]
    Table.objects.bulk_create(tables)
    Seat.objects.bulk_create(seats)
    Seal.objects.bulk_create([Seal(match=match) for match in matches], ignore_conflicts=True)
    return tables


def close_tables(tables: QuerySet[Table]) -> None:
    """Stop play at those of the tables that are not finished. Their host is not called."""
    tables.exclude(status=Table.Status.FINISHED).update(
        status=Table.Status.FINISHED, closed=True, due_at=None, revision=F("revision") + 1
    )


def reveal_tables(tables: QuerySet[Table]) -> None:
    """Let anybody see the cards of these tables, and the records of their matches."""
    hidden = tables.filter(hidden=True)
    Seal.objects.filter(match__in=hidden.values("match")).delete()
    hidden.update(hidden=False, revision=F("revision") + 1)

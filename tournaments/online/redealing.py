"""New cards for an online tournament that has been restored from a backup.

The sets that were due next may have been dealt and seen after the backup, and nothing in it can say
so. The tournament keeps its seed, whose hash is published, and moves on to sets with other numbers.
"""

import secrets
from collections.abc import Sequence

from django.db.models import F

from engine import derive_seed
from games.models import Holder, Match, Table
from tournaments.lock import changing, log
from tournaments.models import Leg, Round, Tournament
from tournaments.online.actions import DRAWN_SETS, next_set, note_who_saw_cards


def deal_anew(tournament: Tournament, spoiled: Sequence[Table]) -> None:
    """Give other cards to the rounds to come, and to these tables. One in play starts again."""
    Tournament.objects.filter(pk=tournament.pk).update(card_sets=secrets.choice(DRAWN_SETS))
    if not spoiled:
        return
    with changing(tournament):
        tables = Table.objects.filter(pk__in=[table.pk for table in spoiled])
        for round in tournament.rounds.filter(pairings__legs__match__table__in=tables).distinct():
            _deal_round(tournament, round, [table.match_id for table in spoiled])
            log(None, tournament, "deal_anew", round=round.number)


def _deal_round(tournament: Tournament, round: Round, spoiled: list[int | None]) -> None:
    """The round shares a new set, unless one of its tables has to keep the old one."""
    legs = Leg.objects.filter(pairing__round=round)
    sharing = legs.filter(card_set=round.card_set)
    is_shared = round.card_set is not None and not sharing.exclude(match__in=spoiled).exists()
    tables = Table.objects.filter(match__in=spoiled, match__leg__pairing__round=round)
    begun = tables.exclude(status=Table.Status.WAITING)
    if is_shared:
        round.card_set, round.cards_seen_by = next_set(tournament), []
        round.save(update_fields=["card_set", "cards_seen_by"])
    else:
        note_who_saw_cards(begun)
    # The tournament opens a table for any match that has none.
    begun.delete()
    for table in tables:
        number = (is_shared and round.card_set) or next_set(tournament)
        seed = derive_seed(tournament.seed, round.number, number)
        legs.filter(match__table=table).update(card_set=number)
        Holder.objects.filter(seat__table=table).update(seed=seed)
        Match.objects.filter(table=table).update(seed=seed)
        tables.filter(pk=table.pk).update(seed=seed, revision=F("revision") + 1)

"""Finding room for an entry that comes after round 1 was paired. Callers hold the lock."""

from collections.abc import Sequence

from django.db.models import Max
from django.utils.translation import gettext as _

from common.errors import Conflict
from tournaments.actions.seating import open_table
from tournaments.actions.settling import settle
from tournaments.consequences import Consequence
from tournaments.formats.field import check_size
from tournaments.history.loading import History
from tournaments.models import Entry, Pairing, Tournament


def make_room(tournament: Tournament, new: Sequence[Entry]) -> None:
    """Refuse unsaved entries that would take a running tournament past the limit on matches.

    Where each round is drawn afresh, it also seeds them, which leaves `admit` nothing to do.
    """
    if tournament.is_open or tournament.for_bots or not tournament.rules.is_drawn_afresh:
        return
    check_size(tournament, tournament.entries.count() + len(new), tournament.total_rounds or 0)
    placed = [entry for entry in new if not entry.waiting]
    for seeding, entry in enumerate(placed, _next_seeding(tournament)):
        entry.seeding = seeding


def _next_seeding(tournament: Tournament) -> int:
    return int(tournament.entries.aggregate(last=Max("seeding"))["last"] or 0) + 1


def admit(tournament: Tournament, entry: Entry) -> list[Consequence]:
    """Put a late entry in the draw: from the next round, or in the place of a bye."""
    if tournament.is_open or entry.seeding or entry.waiting:
        return []
    if tournament.total_rounds is None:
        return []  # It has begun, but the draw of round 1 was put off.
    if tournament.for_bots:
        raise Conflict(_("This tournament has started: its entries are closed."), "closed")
    entry.seeding = _next_seeding(tournament)
    entry.save()
    if tournament.rules.is_drawn_afresh:
        return []
    history = History.of(tournament)
    opponent = tournament.rules.opponent_for_latecomer(history)
    size = sum(bool(each.seeding) for each in history.entries.values())
    check_size(tournament, size, tournament.total_rounds or 0)
    if tournament.bracket_size:
        tournament.bracket_size += 1
        entry.bracket_seeding = tournament.bracket_size
        entry.save()
        bye = next(p for p in history.pairings_of(1) if opponent.pk in p.entries)
        feeders = [source or {"seed": entry.bracket_seeding} for source in bye.feeders]
        Pairing.objects.filter(pk=bye.id).update(feeders=feeders)
        return settle(tournament)
    entry.pool = opponent.pool
    entry.save()
    return open_table(history, (opponent.pk,), (entry.pk,)) + settle(tournament)

"""Finding room for an entry that comes after round 1 was paired. Callers hold the lock."""

from django.utils.translation import gettext as _

from common.errors import Conflict
from tournaments.actions.seating import open_table
from tournaments.actions.settling import settle
from tournaments.consequences import Consequence
from tournaments.formats.field import check_size, next_seeding
from tournaments.history.loading import History
from tournaments.models import Entry, Pairing, Tournament


def admit(tournament: Tournament, entry: Entry) -> list[Consequence]:
    """Put a late entry in the draw: from the next round, or in the place of a bye."""
    if tournament.is_open or entry.seeding or entry.waiting:
        return []
    if tournament.total_rounds is None:
        return []  # It has begun, but the draw of round 1 was put off.
    if tournament.for_bots:
        raise Conflict(_("This tournament has started: its entries are closed."), "closed")
    entry.seeding = next_seeding(tournament)
    entry.save()
    if not tournament.rules.holds_place(entry):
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

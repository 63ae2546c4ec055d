"""What round 1 settles: the seeding, the pools and the number of rounds.

These functions set fields on the history's own objects, and the caller saves them.
"""

from django.utils.translation import gettext as _

from common.errors import Conflict
from engine import derive_seed
from ratings.queries.lookup import player_ratings, team_ratings
from tournaments.history.loading import History
from tournaments.history.standings import pool_standings
from tournaments.limits import MOST_MATCHES
from tournaments.models import Entry, Tournament
from tournaments.pairing import rounds
from tournaments.pairing.berger import round_robin_rounds
from tournaments.pairing.bracket import knockout_rounds
from tournaments.pairing.pools import default_pools, seed_qualifiers, split_into_pools

Format = Tournament.Format


def is_here(tournament: Tournament, entry: Entry) -> bool:
    return not entry.withdrawn and (entry.checked_in or not tournament.check_in)


def is_present(tournament: Tournament, entry: Entry, number: int) -> bool:
    return is_here(tournament, entry) and number not in entry.skips


def require_enough(tournament: Tournament, count: int) -> None:
    least = tournament.entries_per_table
    if count < least:
        message = _("A round needs %(least)d entries present, and there are %(count)d.")
        raise Conflict(message % {"least": least, "count": count}, "too_few")


def settle_field(history: History) -> None:
    tournament = history.tournament
    order = _seeding_order(history)
    here = [entry for entry in order if is_here(tournament, entry)]
    require_enough(tournament, len(here))
    for entry in order:
        entry.seeding = None
    # A fixed schedule has no room for those who are not there; a Swiss pairs them when they come.
    for number, entry in enumerate(order if tournament.is_paired_by_score else here, 1):
        entry.seeding = number
    history.entries = {entry.pk: entry for entry in order}

    size, asked = len(here), tournament.planned_rounds
    if tournament.format == Format.SWISS:
        tournament.total_rounds = asked or rounds.default_swiss_rounds(size)
    elif tournament.format == Format.MELEE:
        tournament.total_rounds = asked or rounds.default_melee_rounds(size)
    elif tournament.format == Format.ROUND_ROBIN:
        tournament.total_rounds = asked or round_robin_rounds(size, double=tournament.double)
    elif tournament.format == Format.POOLS:
        _draw_pools(history, [entry.pk for entry in here])
    else:
        _draw_bracket(history, [entry.pk for entry in here])
    check_size(tournament, size)


def qualify(history: History) -> None:
    """The bracket after the pools."""
    seeded = qualifiers(history, history.withdrawn)
    require_enough(history.tournament, len(seeded))
    _draw_bracket(history, seeded)


def qualifiers(history: History, gone: set[int]) -> list[int]:
    """As seeds. The place of an entry that has gone passes to the next in its pool."""
    pools = pool_standings(history).values()
    ranked = [[row.entry for row in rows if row.entry not in gone] for rows in pools]
    return seed_qualifiers(ranked, history.tournament.qualifiers)


def check_size(tournament: Tournament, size: int) -> None:
    if tournament.format == Format.KNOCKOUT:
        pairings = size * 3 // 2 if tournament.consolation else size
    else:
        pairings = (tournament.total_rounds or 0) * (size // tournament.entries_per_table)
    if (matches := pairings * tournament.matches_per_pairing) > MOST_MATCHES:
        message = _("That would take %(matches)d matches; a tournament can have %(most)d.")
        raise Conflict(message % {"matches": matches, "most": MOST_MATCHES}, "too_large")


def _seeding_order(history: History) -> list[Entry]:
    tournament, entries = history.tournament, list(history.entries.values())
    if tournament.seeding == Tournament.Seeding.HAND:
        return entries
    if tournament.seeding == Tournament.Seeding.LOT:
        return sorted(entries, key=lambda entry: derive_seed(tournament.seed, "lot", entry.pk))
    if tournament.is_melee:
        ratings = player_ratings([entry.player for entry in entries if entry.player])
    else:
        ratings = team_ratings([entry.team for entry in entries if entry.team])
    return sorted(entries, key=lambda e: (-ratings[e.team_id or e.player_id or 0], e.pk))


def _draw_pools(history: History, seeded: list[int]) -> None:
    tournament = history.tournament
    count = tournament.pools or default_pools(len(seeded))
    if len(seeded) < 2 * count:
        message = _("%(pools)d pools need %(least)d entries, and there are %(count)d.")
        raise Conflict(message % {"pools": count, "least": 2 * count, "count": len(seeded)})
    pools = split_into_pools(seeded, count)
    for number, pool in enumerate(pools, 1):
        for pk in pool:
            history.entries[pk].pool = number
    qualified = sum(min(len(pool), tournament.qualifiers) for pool in pools)
    if qualified < 2:
        raise Conflict(_("One pool with one qualifier leaves no final. Let two qualify."))
    tournament.pool_rounds = round_robin_rounds(max(map(len, pools)), double=tournament.double)
    tournament.total_rounds = tournament.pool_rounds + knockout_rounds(qualified)


def _draw_bracket(history: History, seeded: list[int]) -> None:
    tournament = history.tournament
    for number, pk in enumerate(seeded, 1):
        history.entries[pk].bracket_seeding = number
    tournament.bracket_size = len(seeded)
    tournament.total_rounds = tournament.pool_rounds + knockout_rounds(len(seeded))

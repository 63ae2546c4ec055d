"""Who is in the field, and what round 1 settles: the seeding, the pools and the rounds."""

from django.db.models import Max
from django.utils.translation import gettext as _

from common.errors import Conflict
from engine import derive_seed
from ratings.rankings.lookup import player_ratings, team_ratings
from tournaments.formats.plan import Shape
from tournaments.history.entries import clubs_kept_apart
from tournaments.history.loading import History
from tournaments.limits import MOST_MATCHES, MOST_ROUNDS
from tournaments.models import Entry, Tournament
from tournaments.pairing.clubmates import pools_apart, seeds_apart
from tournaments.ranking.scoring import OutcomeKind
from tournaments.ranking.standings import Row, with_last


def is_here(tournament: Tournament, entry: Entry) -> bool:
    """Whether an entry has checked in, where that is needed, and has not left."""
    return not entry.withdrawn and (entry.checked_in or not tournament.check_in)


def is_present(tournament: Tournament, entry: Entry, number: int) -> bool:
    """Whether an entry is here, and has not asked to skip round `number`."""
    return is_here(tournament, entry) and number not in entry.skips


def without_a_table(history: History) -> list[Entry]:
    """The entries that could still be seated in the last round: byes first, then latecomers."""
    last = history.last_round
    if history.tournament.is_bracket_round(last):
        return []
    playing, byes = history.seated_in(last), set(history.byes_of(last))
    free = (
        entry
        for entry in history.entries.values()
        if entry.pk not in playing and is_present(history.tournament, entry, last)
    )
    return sorted(free, key=lambda entry: entry.pk not in byes)


def with_absent_last(history: History, rows: list[Row]) -> list[Row]:
    """The standings, with the entries that took no part sharing the last rank."""
    if not history.rounds:
        return rows
    return with_last(rows, {row.entry for row in rows if _took_no_part(history, row)})


def _took_no_part(history: History, row: Row) -> bool:
    """Whether an entry never had a seat, or withdrew without playing or scoring."""
    entry = history.entries[row.entry]
    has_scored = row.score or entry.starting_score
    if row.won or (has_scored and is_here(history.tournament, entry)):
        return False
    missed = {OutcomeKind.ABSENT}
    if entry.withdrawn:
        missed |= {OutcomeKind.FORFEIT, OutcomeKind.DOUBLE_FORFEIT}
    return all(line.kind in missed for line in row.lines)


def require_enough(tournament: Tournament, count: int) -> None:
    least = tournament.entries_per_table
    if count < least:
        message = _("A round needs %(least)d entries present, and there are %(count)d.")
        raise Conflict(message % {"least": least, "count": count}, "too_few")


def count_here(history: History) -> int:
    return sum(is_here(history.tournament, entry) for entry in history.entries.values())


def shape_of(history: History) -> Shape:
    """What pairing round 1 now would settle. Raises `Conflict` if it could not be paired."""
    tournament, size = history.tournament, count_here(history)
    require_enough(tournament, size)
    shape = tournament.rules.shape(tournament, size)
    if shape.total_rounds > MOST_ROUNDS:
        message = _("That would take %(rounds)d rounds; a tournament can have %(most)d.")
        raise Conflict(message % {"rounds": shape.total_rounds, "most": MOST_ROUNDS}, "too_large")
    check_size(tournament, len(tournament.rules.drawn(history)), shape.total_rounds)
    return shape


def check_size(tournament: Tournament, size: int, rounds: int) -> None:
    """Raise `Conflict` if the tournament would take more matches than the site allows."""
    pairings = tournament.rules.count_pairings(tournament, size, rounds)
    if (matches := pairings * tournament.matches_per_pairing) > MOST_MATCHES:
        message = _("That would take %(matches)d matches; a tournament can have %(most)d.")
        raise Conflict(message % {"matches": matches, "most": MOST_MATCHES}, "too_large")


def settle_field(history: History) -> None:
    """Set the seeding, the pools and the rounds on the history's objects. The caller saves them."""
    tournament, shape = history.tournament, shape_of(history)
    tournament.total_rounds, tournament.pool_rounds = shape.total_rounds, shape.pool_rounds

    order = _seeding_order(history)
    history.entries = {entry.pk: entry for entry in order}
    drawn = tournament.rules.drawn(history)
    seeded = [entry.pk for entry in order if entry.pk in drawn]
    for entry in order:
        entry.seeding = None
    for number, pk in enumerate(seeded, 1):
        history.entries[pk].seeding = number

    clubs = clubs_kept_apart(history)
    if shape.pools:
        for number, pool in enumerate(pools_apart(seeded, shape.pools, clubs), 1):
            for pk in pool:
                history.entries[pk].pool = number
    if shape.starts_in_bracket:
        seed_bracket(history, seeds_apart(seeded, clubs))


def next_seeding(tournament: Tournament) -> int:
    return int(tournament.entries.aggregate(last=Max("seeding"))["last"] or 0) + 1


def seed_bracket(history: History, seeded: list[int]) -> None:
    for number, pk in enumerate(seeded, 1):
        history.entries[pk].bracket_seeding = number
    history.tournament.bracket_size = len(seeded)


def _seeding_order(history: History) -> list[Entry]:
    tournament, entries = history.tournament, list(history.entries.values())
    if tournament.seeding == Tournament.Seeding.HAND:
        return entries
    if tournament.seeding == Tournament.Seeding.LOT:
        return sorted(entries, key=lambda entry: derive_seed(tournament.seed, "lot", entry.pk))
    if tournament.rules.players_enter_alone:
        ratings = player_ratings([entry.player for entry in entries if entry.player])
    else:
        ratings = team_ratings([entry.team for entry in entries if entry.team])
    return sorted(entries, key=lambda e: (-ratings[e.team_id or e.player_id or 0], e.pk))

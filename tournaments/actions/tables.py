"""Writing pairings, their places and their matches. Callers hold the tournament's lock."""

from collections.abc import Iterable, Sequence

from clubs.models import Team
from engine import derive_seed
from games.bots import shares
from games.models import Match, Seal
from games.results import store_sheet
from games.sheets import Sheet, complete
from games.waking import wake_workers
from tournaments.consequences import Consequence, Effect, forfeit_at
from tournaments.formats.plan import PlannedPairing, Side
from tournaments.history.cards import card_labels
from tournaments.history.loading import History
from tournaments.history.pairings import PairingState
from tournaments.models import Leg, Pairing, Place, Round
from tournaments.pairing.tables import assign_tables


def add_pairings(
    history: History, round: Round, planned: Sequence[PlannedPairing]
) -> list[Consequence]:
    """Add tables to a round, and return the forfeits of the sides that are away."""
    rows = [Pairing(round=round, stage=p.stage, slot=p.slot, feeders=p.feeders) for p in planned]
    _number_tables(history, round, list(zip(rows, planned, strict=True)))
    Pairing.objects.bulk_create(rows)
    return _seat(history, round, list(zip(rows, planned, strict=True)))


def reseat(
    history: History, changes: Sequence[tuple[PairingState, PlannedPairing]]
) -> list[Consequence]:
    """Give new sides to pairings of one round, and return what each has become.

    Their matches are made anew, under new ids, so that a score typed for the old sides cannot
    land on the new ones.
    """
    round = history.rounds[changes[0][0].round - 1]
    stored = Pairing.objects.in_bulk([old.id for old, _ in changes])
    Match.objects.filter(leg__pairing__in=stored).delete()
    Place.objects.filter(pairing__in=stored).delete()
    seats = [(stored[old.id], new) for old, new in changes]
    for row, new in seats:
        row.feeders = new.feeders
        row.table = None if new.is_bye else row.table
    _number_tables(history, round, seats)
    for row, _ in seats:
        row.save()
    also = []
    for old, new in changes:
        table, entries = stored[old.id].table, new.ns + new.ew
        if new.ns and new.ew:
            also.append(Consequence(Effect.REDRAWN, old.round, table, entries))
        elif old.legs:
            also.append(Consequence(Effect.TABLE_REMOVED, old.round, old.table))
        if new.is_bye:
            also.append(Consequence(Effect.BYE_GIVEN, old.round, entries=entries))
    return also + _seat(history, round, seats)


def add_decider(history: History, level: PairingState) -> None:
    """Add one more match, on fresh cards, to a pairing of bots that has ended level."""
    row = Pairing.objects.select_related("round").get(pk=level.id)
    _save_legs(history, _legs(history, row, level.ns, level.ew, [len(level.legs) + 1]))
    wake_workers()


def forfeit_unplayed(legs: Iterable[Leg], ns_away: bool, ew_away: bool) -> None:
    """Forfeit the legs that were not played, for whichever of the pairing's sides is away.

    A match that has been reported was played. One already forfeited is forfeited anew.
    """
    for leg in legs:
        match = leg.match
        is_no_show = match.forfeit and not match.forfeit_seat
        if is_no_show or match.status not in (Match.Status.FINISHED, Match.Status.REPORTED):
            side = "both" if ns_away and ew_away else "NS" if ns_away != leg.swapped else "EW"
            # Not a bot's own fault, so it must not cost the bot its rating.
            match.rated = match.rated and match.takes_sheets
            store_sheet(match, complete(Sheet(forfeit=side), match.target))


def _number_tables(
    history: History, round: Round, seats: list[tuple[Pairing, PlannedPairing]]
) -> None:
    due = [(row, p) for row, p in seats if row.table is None and p.ns and p.ew]
    pins = {pk: entry.pinned_table for pk, entry in history.entries.items() if entry.pinned_table}
    taken = {p.table for p in history.pairings_of(round.number) if p.table}
    tables = assign_tables([p.ns + p.ew for _, p in due], pins, taken)
    for (row, _), table in zip(due, tables, strict=True):
        row.table = table


def _seat(
    history: History, round: Round, seats: list[tuple[Pairing, PlannedPairing]]
) -> list[Consequence]:
    """Write the places and matches of these pairings, and return the forfeits among them."""
    placed = {pk for pairing in history.pairings_of(round.number) for pk in pairing.entries}

    def has_left(entry: int, planned: PlannedPairing) -> bool:
        # An entry that was there for this round keeps a bye, even if it has withdrawn since.
        if entry in placed and not (planned.ns and planned.ew):
            return (round.number, entry) in history.left
        return (round.number, entry) in history.left or history.entries[entry].withdrawn

    Place.objects.bulk_create(
        Place(
            round=round,
            entry_id=pk,
            pairing=row,
            side=side,
            state=Place.State.BYE if p.is_bye else Place.State.PLAYS,
            left=has_left(pk, p),
        )
        for row, p in seats
        for side, entries in (("NS", p.ns), ("EW", p.ew))
        for pk in entries
    )
    numbers = range(1, history.tournament.matches_per_pairing + 1)
    games = [(p, _legs(history, row, p.ns, p.ew, numbers)) for row, p in seats if p.ns and p.ew]
    _save_legs(history, [leg for _, legs in games for leg in legs])

    also = []
    for p, legs in games:
        away = history.is_away(p.ns, round.number), history.is_away(p.ew, round.number)
        if any(away):
            forfeit_unplayed(legs, *away)
            also.append(forfeit_at(round.number, legs[0].pairing.table, (p.ns, p.ew), away))
    if history.tournament.is_automatic:
        wake_workers(len(games) * len(numbers))
    return also


def _legs(history: History, row: Pairing, ns: Side, ew: Side, numbers: Iterable[int]) -> list[Leg]:
    tournament = history.tournament
    teams = _team(history, ns), _team(history, ew)
    legs = []
    for number in numbers:
        swapped = number % 2 == 0
        match = Match(
            kind=tournament.kind,
            mode=tournament.match_mode,
            club=tournament.club,
            ns=teams[swapped],
            ew=teams[not swapped],
            target=tournament.target,
            fixed_deals=tournament.deals_per_match,
            can_draw=bool(tournament.deals_per_match) and not row.slot,
            rated=tournament.rated and teams[0] != teams[1],
        )
        if tournament.site_deals:
            labels = card_labels(tournament, row.round.number, row.table, number)
            match.seed = derive_seed(tournament.seed, *labels)
        if tournament.is_automatic:
            match.share = shares.of_club(tournament.club_id)
            # One time for a whole round, by which the queue tells it from the club's others.
            match.queued_at = row.round.started_at
        legs.append(Leg(pairing=row, match=match, number=number, swapped=swapped))
    return legs


def _save_legs(history: History, legs: list[Leg]) -> None:
    Match.objects.bulk_create(leg.match for leg in legs)
    Leg.objects.bulk_create(legs)
    if history.tournament.rules.takes_submissions:
        Seal.objects.bulk_create(Seal(match=leg.match) for leg in legs)


def _team(history: History, side: Side) -> Team:
    entries = [history.entries[pk] for pk in side]
    return entries[0].team or Team.of(*(entry.players[0] for entry in entries))

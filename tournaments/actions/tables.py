"""Writing pairings, their places and their matches. Callers hold the tournament's lock."""

from collections.abc import Iterable, Sequence

from clubs.models import Team
from engine import derive_seed
from games.bots import shares
from games.models import Match
from games.results import store_sheet
from games.sheets import Sheet, complete
from games.waking import wake_workers
from tournaments.formats.plan import PlannedPairing, Side
from tournaments.history.cards import card_labels
from tournaments.history.loading import History
from tournaments.history.pairings import PairingState
from tournaments.models import Leg, Pairing, Place, Round
from tournaments.pairing.tables import assign_tables


def add_pairings(history: History, round: Round, planned: Sequence[PlannedPairing]) -> None:
    rows = [Pairing(round=round, stage=p.stage, slot=p.slot, feeders=p.feeders) for p in planned]
    _number_tables(history, round, list(zip(rows, planned, strict=True)))
    Pairing.objects.bulk_create(rows)
    _seat(history, round, list(zip(rows, planned, strict=True)))


def reseat(history: History, changes: Sequence[tuple[PairingState, PlannedPairing]]) -> None:
    """New sides for pairings of one round. Their matches are made anew, under new ids, so that
    a score typed for the old sides cannot land on the new ones."""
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
    _seat(history, round, seats)


def add_decider(history: History, level: PairingState) -> None:
    """One more match, on fresh cards, for a pairing of bots that has ended level."""
    row = Pairing.objects.select_related("round").get(pk=level.id)
    _save_legs(_legs(history, row, level.ns, level.ew, [len(level.legs) + 1]))
    wake_workers()


def forfeit_unplayed(legs: Iterable[Leg], ns_away: bool, ew_away: bool) -> None:
    """`ns_away` and `ew_away` are about the pairing's sides. A match on report has been played."""
    for leg in legs:
        match = leg.match
        if match.status not in (Match.Status.FINISHED, Match.Status.REPORTED):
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


def _seat(history: History, round: Round, seats: list[tuple[Pairing, PlannedPairing]]) -> None:
    Place.objects.bulk_create(
        Place(
            round=round,
            entry_id=pk,
            pairing=row,
            side=side,
            state=Place.State.BYE if p.is_bye else Place.State.PLAYS,
        )
        for row, p in seats
        for side, entries in (("NS", p.ns), ("EW", p.ew))
        for pk in entries
    )
    numbers = range(1, history.tournament.matches_per_pairing + 1)
    games = [(p, _legs(history, row, p.ns, p.ew, numbers)) for row, p in seats if p.ns and p.ew]
    _save_legs([leg for _, legs in games for leg in legs])

    for p, legs in games:
        away = history.is_away(p.ns, round.number), history.is_away(p.ew, round.number)
        if any(away):
            forfeit_unplayed(legs, *away)
    if history.tournament.is_automatic:
        wake_workers(len(games) * len(numbers))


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
            labels = card_labels(row.round.number, row.table, number)
            match.seed = derive_seed(tournament.seed, *labels)
        if tournament.is_automatic:
            match.share = shares.of_club(tournament.club_id)
            # One time for a whole round, by which the queue tells it from the club's others.
            match.queued_at = row.round.started_at
        legs.append(Leg(pairing=row, match=match, number=number, swapped=swapped))
    return legs


def _save_legs(legs: list[Leg]) -> None:
    Match.objects.bulk_create(leg.match for leg in legs)
    Leg.objects.bulk_create(legs)


def _team(history: History, side: Side) -> Team:
    entries = [history.entries[pk] for pk in side]
    return entries[0].team or Team.of(*(entry.players[0] for entry in entries))

"""All that has happened in a tournament, read in a fixed number of queries."""

import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self, TypeVar

from django.db import connection
from django.db.models import F, QuerySet
from django.http import Http404

from common.prepared import prepared, prepared_in_two_steps
from tournaments.history.pairings import LegState, PairingState
from tournaments.models import Entry, Leg, Pairing, Place, Round, Tournament
from tournaments.ranking.scoring import Outcome, OutcomeKind

Figures = TypeVar("Figures")
Rows = list[tuple[Any, ...]]


class Deleted(Tournament.DoesNotExist, Http404):
    """The tournament was deleted during the request, which is answered as a missing page."""


class Idle(NamedTuple):
    """An entry that has a bye or is absent."""

    round: int
    entry: int
    state: str


@dataclass
class History:
    """A tournament with its entries in seeding order, and its pairings by round and table."""

    tournament: Tournament
    entries: dict[int, Entry] = field(default_factory=dict)
    rounds: list[Round] = field(default_factory=list)
    pairings: list[PairingState] = field(default_factory=list)
    idle: list[Idle] = field(default_factory=list)
    # Set only on a history that is shared, and so never changes.
    worked_out: dict[Hashable, Any] | None = None
    # Those on the waiting list, who are not among `entries`.
    waiting: dict[int, Entry] = field(default_factory=dict)
    # (round, entry) for each round that an entry withdrew from.
    left: set[tuple[int, int]] = field(default_factory=set)

    @classmethod
    def of(cls, tournament: Tournament) -> Self:
        """Read a tournament's history. The tournament is read again too, so that the two agree."""
        for history in cls.of_many([tournament]):
            return history
        raise Deleted

    @classmethod
    def of_many(cls, tournaments: Iterable[Tournament]) -> list[Self]:
        """Read several histories in as few queries as one. A deleted tournament is left out."""
        ids = [tournament.pk for tournament in tournaments]
        if not ids:
            return []
        with snapshot():
            histories = {tournament.pk: cls(tournament) for tournament in _tournaments(*ids)}
            if not histories:
                return []
            entries, rounds = _entries(*histories), _rounds(*histories)
            pairings, places, legs = _pairings(*histories), _places(*histories), _legs(*histories)
        # Outside the snapshot, which keeps writers waiting where SQLite has no write-ahead log.
        for entry in entries():
            history = histories[entry.tournament_id]
            (history.waiting if entry.waiting else history.entries)[entry.pk] = entry
        add_rounds(histories, rounds, pairings(), places(), legs())
        return list(histories.values())

    def once(self, work_out: Callable[["History"], Figures]) -> Figures:
        """What `work_out` gives for this history. A shared one remembers it."""
        if self.worked_out is None:
            return work_out(self)
        if work_out not in self.worked_out:
            self.worked_out[work_out] = work_out(self)
        figures: Figures = self.worked_out[work_out]
        return figures

    @property
    def last_round(self) -> int:
        return len(self.rounds)

    @property
    def round_in_view(self) -> int:
        return self.tournament.rules.round_in_view(self) if self.rounds else 0

    def pairings_of(self, number: int) -> list[PairingState]:
        return self._pairings_by_round.get(number, [])

    def seated_in(self, number: int) -> set[int]:
        """The entries that are in a pairing of round `number`."""
        return {pk for pairing in self.pairings_of(number) for pk in pairing.entries}

    def byes_of(self, number: int) -> list[int]:
        return [i.entry for i in self.idle if i.round == number and i.state == Place.State.BYE]

    def is_away(self, entry: int, number: int) -> bool:
        """Whether an entry that is seated in round `number` forfeits it."""
        has_left = (number, entry) in self.left
        return has_left or self.tournament.rules.forfeits(self.entries[entry], number)

    def away_from(self, side: Iterable[int], number: int) -> tuple[int, ...]:
        """Those of a side's entries that forfeit round `number`."""
        return tuple(pk for pk in side if self.is_away(pk, number))

    def is_walkover(self, pairing: PairingState) -> bool:
        """Whether a pairing is a forfeit that follows from its losers being away."""
        losing = [side for side in (pairing.ns, pairing.ew) if side != pairing.winners]
        return pairing.is_forfeited and all(self.away_from(side, pairing.round) for side in losing)

    def has_result(self, pairing: PairingState) -> bool:
        """Whether a pairing has a result that somebody gave, as a walkover has not."""
        return pairing.has_both_sides and not pairing.is_awaited and not self.is_walkover(pairing)

    def is_in_play(self, number: int) -> bool:
        """Whether an entry that withdraws now leaves round `number` before its end.

        A round ends when the next is paired, or sooner when each of its tables has a result.
        """
        if number not in self.tournament.rules.current_rounds(self):
            return False
        tables = [pairing for pairing in self.pairings_of(number) if pairing.has_both_sides]
        return not tables or not all(self.has_result(pairing) for pairing in tables)

    def without_partner(self, pairing: PairingState) -> tuple[int, ...]:
        """The players of a mêlée whose side forfeited only because their partner had left."""
        if not self.left or not pairing.is_forfeited:
            return ()
        alone: list[int] = []
        for side in (pairing.ns, pairing.ew):
            staying = [pk for pk in side if (pairing.round, pk) not in self.left]
            if side != pairing.winners and len(staying) < len(side):
                alone += staying
        return tuple(alone)

    @property
    def unplayed_rounds(self) -> list[int]:
        """The rounds that await results and have none so far."""
        awaiting = sorted({pairing.round for pairing in self.awaited})
        return [n for n in awaiting if not any(map(self.has_result, self.pairings_of(n)))]

    @property
    def rounds_voided_by_finishing(self) -> list[int]:
        """The rounds without a result, which would count for nobody if the tournament ended now.

        One whose matches have days of their own is always in play, and its walkovers stand.
        """
        sitting = self.tournament.rules.sitting
        return [number for number in self.unplayed_rounds if sitting(self.rounds[number - 1])]

    @property
    def half_played_round(self) -> int | None:
        """The last round, if it has only some of its results and finishing now would drop it."""
        tournament, last = self.tournament, self.last_round
        tables = self.pairings_of(last)
        is_half_played = any(p.is_awaited for p in tables) and any(map(self.has_result, tables))
        if is_half_played and tournament.rules.drops_half_played(tournament, last):
            return last
        return None

    @cached_property
    def void_rounds(self) -> set[int]:
        """The rounds that count for nobody, because the tournament ended before they did."""
        if not self.tournament.finished_early:
            return set()
        dropped = None if self.tournament.keeps_last_round else self.half_played_round
        return {*self.rounds_voided_by_finishing, *([dropped] if dropped else [])}

    def if_finished(self, *, keep_last_round: bool) -> "History":
        """The history as it would be if the tournament were finished now. Nothing is stored."""
        tournament, rounds = copy(self.tournament), [copy(round) for round in self.rounds]
        tournament.status, tournament.finished_early = Tournament.Status.FINISHED, True
        tournament.keeps_last_round = keep_last_round
        for round in rounds:
            round.cards_shown = tournament.site_deals
        return replace(self, tournament=tournament, rounds=rounds, worked_out={})

    def up_to(self, number: int) -> "History":
        """The history without the rounds after round `number`."""
        return replace(
            self,
            rounds=self.rounds[:number],
            pairings=[pairing for pairing in self.pairings if pairing.round <= number],
            idle=[idle for idle in self.idle if idle.round <= number],
            worked_out={},
        )

    @property
    def awaited(self) -> list[PairingState]:
        return [pairing for pairing in self.pairings if pairing.is_awaited]

    @property
    def withdrawn(self) -> set[int]:
        return {pk for pk, entry in self.entries.items() if entry.withdrawn}

    @property
    def in_the_draw(self) -> set[int]:
        return {pk for members in self.groups.values() for pk in members}

    @cached_property
    def groups(self) -> dict[int | None, list[int]]:
        """Those who are in the draw, by pool. Where there are no pools, the one key is None."""
        groups: dict[int | None, list[int]] = defaultdict(list)
        for entry in sorted(self.entries.values(), key=lambda entry: entry.pool or 0):
            if entry.seeding:
                groups[entry.pool].append(entry.pk)
        return dict(groups)

    @cached_property
    def outcomes(self) -> list[Outcome]:
        """What each entry did in each round that counts."""
        outcomes = []
        for pairing in self.pairings:
            if alone := self.without_partner(pairing):
                ns = tuple(pk for pk in pairing.ns if pk not in alone)
                ew = tuple(pk for pk in pairing.ew if pk not in alone)
                outcomes.append(pairing.outcome._replace(a=ns, b=ew))
                outcomes += [Outcome(pairing.round, OutcomeKind.SIT_OUT, (pk,)) for pk in alone]
            elif pairing.has_both_sides:
                outcomes.append(pairing.outcome)
        bye = OutcomeKind.SIT_OUT if self.tournament.rules.players_enter_alone else OutcomeKind.BYE
        for number, entry, state in self.idle:
            has_bye = state == Place.State.BYE and (number, entry) not in self.left
            outcomes.append(Outcome(number, bye if has_bye else OutcomeKind.ABSENT, (entry,)))
        return [outcome for outcome in outcomes if outcome.round not in self.void_rounds]

    @cached_property
    def _pairings_by_round(self) -> dict[int, list[PairingState]]:
        by_round = defaultdict(list)
        for pairing in self.pairings:
            by_round[pairing.round].append(pairing)
        return by_round


def read_ahead(tournament: Tournament) -> Callable[[], History]:
    """Read a history before the lock is taken, and return a function that gives it.

    Call that function under the lock, before any write. It gives the history as it was read, or
    reads it again if the tournament has changed since.
    """
    early = None
    with suppress(Deleted):
        early = History.of(tournament)

    def current() -> History:
        stored = Tournament.objects.filter(pk=tournament.pk)
        if early and stored.filter(revision=early.tournament.revision).exists():
            return early
        return History.of(tournament)

    return current


@contextmanager
def snapshot() -> Iterator[None]:
    """Have a block's reads all see one moment.

    Unlike `atomic`, it takes no write lock on SQLite.
    """
    if connection.in_atomic_block:
        yield
        return
    on_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if on_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


@prepared
def _tournaments(*ids: int) -> QuerySet[Tournament]:
    return Tournament.objects.select_related("club").filter(pk__in=ids)


@prepared_in_two_steps
def _entries(*ids: int) -> QuerySet[Entry]:
    entries = Entry.objects.with_players().filter(tournament__in=ids)
    return entries.order_by(F("seeding").asc(nulls_last=True), "id")


@prepared
def _rounds(*ids: int) -> QuerySet[Round]:
    return Round.objects.filter(tournament__in=ids)


@prepared_in_two_steps
def _pairings(*ids: int) -> QuerySet[Pairing, Any]:
    pairings = Pairing.objects.filter(round__tournament__in=ids)
    in_order = pairings.order_by("round__number", F("table").asc(nulls_last=True), "id")
    return in_order.values_list("id", "round", "stage", "table", "slot", "feeders")


@prepared_in_two_steps
def _places(*ids: int) -> QuerySet[Place, Any]:
    places = Place.objects.filter(round__tournament__in=ids).order_by("id")
    return places.values_list("round", "entry", "pairing", "side", "state", "left")


@prepared_in_two_steps
def _legs(*ids: int) -> QuerySet[Leg, Any]:
    legs = Leg.objects.filter(pairing__round__tournament__in=ids).order_by("number")
    of_the_match = [f"match__{name}" for name in LegState._fields[3:]]
    return legs.values_list("pairing", "match", "number", "swapped", *of_the_match)


def add_rounds(
    histories: Mapping[int, History], rounds: list[Round], pairings: Rows, places: Rows, legs: Rows
) -> None:
    """Fill the histories with the rows that were read."""
    round_of: dict[int, tuple[History, int]] = {}
    for round in rounds:
        history = histories[round.tournament_id]
        history.rounds.append(round)
        round_of[round.pk] = history, round.number

    states: dict[int, PairingState] = {}
    level_scores = {pk: each.tournament.rules.level_score for pk, each in histories.items()}
    for pk, round_id, stage, table, slot, stored_feeders in pairings:
        history, number = round_of[round_id]
        feeders = json.loads(stored_feeders) if stored_feeders else None
        legs_due = history.tournament.matches_per_pairing
        states[pk] = PairingState(pk, number, stage, table, slot, feeders, legs_due)
        states[pk].level_score = level_scores[history.tournament.pk]
        history.pairings.append(states[pk])

    plays = Place.State.PLAYS.value
    for round_id, entry_id, pairing, side, state, left in places:
        history, number = round_of[round_id]
        if left:
            history.left.add((number, entry_id))
        if state != plays:
            history.idle.append(Idle(number, entry_id, state))
        if side == "NS":
            states[pairing].ns += (entry_id,)
        elif side == "EW":
            states[pairing].ew += (entry_id,)

    for leg in legs:
        states[leg[0]].legs.append(LegState._make(leg[1:]))

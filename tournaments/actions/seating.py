"""Changing who sits where in the round that is being played."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from clubs.models import User
from common.errors import Conflict, Invalid
from tournaments.actions.lock import changing, log
from tournaments.actions.settling import require_unplayed, settle
from tournaments.actions.tables import add_pairings, reseat
from tournaments.formats.plan import PlannedPairing, Side
from tournaments.history.loading import History
from tournaments.history.pairings import PairingState
from tournaments.models import Entry, Pairing, Place, Tournament


def swap_entries(actor: User | None, tournament: Tournament, one: Entry, other: Entry) -> None:
    """Each takes the other's seat, or its bye.

    In a Swiss or mêlée, an entry without a table can also take the seat of one that has left.
    """
    with changing(tournament):
        history = _current(tournament, [one, other])
        number, both = history.last_round, {one.pk, other.pk}
        touched = [p for p in history.pairings_of(number) if not both.isdisjoint(p.entries)]
        seated = both & {pk for pairing in touched for pk in pairing.entries}
        giving_way = seated if tournament.rules.is_drawn_afresh and len(seated) == 1 else set()
        _require_present(history, both - giving_way)
        require_unplayed(history, touched)
        if tournament.is_bracket_round(number):
            _swap_feeders(touched, one.pk, other.pk)
        else:
            _check_same_group(history, [one, other])
            _swap_seats(history, touched, {one.pk: other.pk, other.pk: one.pk}, both - seated)
        log(actor, tournament, "swap_entries", round=number, entries=[one.pk, other.pk])
        settle(tournament)


def seat_entries(actor: User | None, tournament: Tournament, entries: Sequence[Entry]) -> None:
    """A new table for entries that have none, such as a late arrival and the bye. NS come first."""
    with changing(tournament):
        history = _current(tournament, entries)
        _require_present(history, {entry.pk for entry in entries})
        half = tournament.entries_per_side
        if len(entries) != 2 * half:
            raise Invalid("entries", _("A table takes %(count)d entries.") % {"count": 2 * half})
        if tournament.is_bracket_round(history.last_round):
            raise Conflict(_("In a bracket, swap entries instead."))
        _check_same_group(history, entries)
        playing = {pk for p in history.pairings_of(history.last_round) for pk in p.entries}
        if busy := [entry for entry in entries if entry.pk in playing]:
            raise Conflict(_("%(entry)s already has a table in this round.") % {"entry": busy[0]})
        ids = tuple(entry.pk for entry in entries)
        tournament.rules.check_reseating(history, [PlannedPairing(ids[:half], ids[half:])])
        open_table(history, ids[:half], ids[half:])
        log(actor, tournament, "seat_entries", round=history.last_round, entries=ids)
        settle(tournament)


def open_table(history: History, ns: Side, ew: Side) -> None:
    round = history.rounds[-1]
    Place.objects.filter(round=round, entry__in=ns + ew).delete()
    stage = Pairing.Stage.POOL if history.tournament.pool_rounds else Pairing.Stage.MAIN
    add_pairings(history, round, [PlannedPairing(ns, ew, stage)])


def _current(tournament: Tournament, entries: Sequence[Entry]) -> History:
    if tournament.is_automatic:
        raise Conflict(_("The rounds of a bot tournament follow by themselves."))
    if tournament.status != Tournament.Status.RUNNING:
        raise Conflict(_("No round is being played."))
    history = History.of(tournament)
    ids = {entry.pk for entry in entries}
    if len(ids) < len(entries) or not ids <= history.entries.keys():
        raise Invalid("entries", _("Choose different entries of this tournament."))
    return history


def _require_present(history: History, ids: set[int]) -> None:
    if gone := ids & history.withdrawn:
        raise Conflict(_("%(entry)s has withdrawn.") % {"entry": history.entries[min(gone)]})


def _swap_seats(
    history: History, touched: list[PairingState], trade: dict[int, int], idle: set[int]
) -> None:
    def traded(side: Side) -> Side:
        return tuple(trade.get(pk, pk) for pk in side)

    round, byes = history.rounds[-1], history.byes_of(history.last_round)
    planned = [PlannedPairing(traded(p.ns), traded(p.ew)) for p in touched]
    history.tournament.rules.check_reseating(history, planned)
    Place.objects.filter(round=round, entry__in=idle).delete()
    if touched:
        reseat(history, list(zip(touched, planned, strict=True)))
    for pk in idle:
        has_bye = pk in byes and trade[pk] not in history.withdrawn
        state = Place.State.BYE if has_bye else Place.State.ABSENT
        Place.objects.create(round=round, entry_id=trade[pk], state=state)


def _check_same_group(history: History, entries: Sequence[Entry]) -> None:
    ids = {entry.pk for entry in entries}
    if not any(ids <= set(members) for members in history.groups.values()):
        raise Conflict(_("These entries are not in the same pool or draw."))


def _swap_feeders(touched: list[PairingState], one: int, other: int) -> None:
    """`settle` then seats the round from its feeders."""
    seats = {side[0]: (p, at) for p in touched for at, side in enumerate((p.ns, p.ew)) if side}
    if one not in seats or other not in seats or len({p.stage for p in touched}) > 1:
        raise Conflict(_("These entries are not in the same round of one bracket."))
    (first, i), (second, j) = seats[one], seats[other]
    first.feeders[i], second.feeders[j] = second.feeders[j], first.feeders[i]
    for pairing in touched:
        Pairing.objects.filter(pk=pairing.id).update(feeders=pairing.feeders)

"""What an entry's withdrawal would change, worked out before anything is written."""

from dataclasses import dataclass
from typing import NamedTuple

from games.models import Match
from tournaments.consequences import Consequence, Effect, forfeit_at
from tournaments.history.loading import History
from tournaments.history.pairings import PairingState


class Forfeit(NamedTuple):
    """A pairing to be forfeited, and which of its sides are away."""

    pairing: PairingState
    ns_away: bool
    ew_away: bool


@dataclass(frozen=True)
class Departure:
    # The rounds that the entry leaves.
    rounds: set[int]
    forfeits: list[Forfeit]
    # Its unplayed table in the last round, and the entries that could take its seat there.
    seat: PairingState | None
    stand_ins: list[int]
    consequences: list[Consequence]


def departure_of(history: History, entry: int) -> Departure:
    """What would follow if `entry` withdrew now, and nobody took its seat."""
    rules = history.tournament.rules
    current = rules.current_rounds(history)
    rounds, forfeits, consequences, seat = set(), [], [], None
    for pairing in history.pairings:
        number = pairing.round
        if entry not in pairing.entries:
            continue
        # Where each match has its own day, it leaves only those that it forfeits now.
        is_sitting = number in current and rules.sitting(history.rounds[number - 1])
        if is_sitting and entry not in history.byes_of(number):
            rounds.add(number)
        ns_away, ew_away = (
            tuple(pk for pk in side if pk == entry or history.is_away([pk], number))
            for side in (pairing.ns, pairing.ew)
        )
        loses_walkover = number in current and bool(pairing.winners) and ns_away and ew_away
        if _is_unplayed(pairing) or (pairing.is_forfeited and loses_walkover):
            rounds.add(number)
            forfeits.append(Forfeit(pairing, bool(ns_away), bool(ew_away)))
            consequences.append(forfeit_at(number, pairing.table, ns_away, ew_away))
            if number == history.last_round:
                seat = pairing
        elif number not in current or not pairing.is_forfeited or entry in pairing.winners:
            continue
        own_side = pairing.ns if entry in pairing.ns else pairing.ew
        if partners := [pk for pk in own_side if pk != entry and not history.is_away([pk], number)]:
            consequences.append(Consequence(Effect.SITS_OUT, number, entries=tuple(partners)))
        elif entry in history.without_partner(pairing):
            consequences.append(Consequence(Effect.BYE_LOST, number, entries=(entry,)))
    for number in current:
        if entry in history.byes_of(number) and history.is_in_play(number):
            rounds.add(number)
            if number > rules.scoring(history.tournament).all_meet_until:
                consequences.append(Consequence(Effect.BYE_LOST, number, entries=(entry,)))
    can_be_taken = seat is not None and not history.tournament.is_automatic
    stand_ins = [free.pk for free in rules.spare(history)] if can_be_taken else []
    return Departure(rounds, forfeits, seat, stand_ins, consequences)


def may_still_leave(history: History, entry: int) -> bool:
    """Whether an entry can withdraw. After the end it can only give up a walkover or a bye.

    The first withdrawal from the last table ends a tournament, and the second must still count.
    """
    tournament = history.tournament
    if not tournament.is_finished:
        return True
    if tournament.finished_early or tournament.site_deals:
        return False
    return history.is_in_play(history.last_round) and bool(
        departure_of(history, entry).consequences
    )


def _is_unplayed(pairing: PairingState) -> bool:
    played = (Match.Status.FINISHED, Match.Status.REPORTED)
    return any(leg.status not in played for leg in pairing.legs)

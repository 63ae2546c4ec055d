"""What follows from a changed result, inside the same transaction."""

from django.utils.translation import gettext as _

from common.errors import Conflict
from games.models import Match
from tournaments.actions.tables import reseat
from tournaments.formats.bracket import bracket_seeds, plan_bracket_round
from tournaments.formats.plan import PlannedPairing
from tournaments.history.loading import History
from tournaments.history.pairings import PairingState
from tournaments.history.progress import matches_of, name_tables
from tournaments.models import Pairing, Tournament
from tournaments.ranking.outcomes import Kind


def settle(tournament: Tournament) -> None:
    """Carry results through the bracket, and finish or resume the tournament as they require."""
    if tournament.is_open:
        return
    tournament.save()
    if tournament.bracket_size:
        _follow_bracket(tournament)
    if not tournament.finished_early:
        unfinished = matches_of(tournament).exclude(status=Match.Status.FINISHED)
        is_over = not unfinished.exists() and tournament.rules.is_played_out(History.of(tournament))
        tournament.status = Tournament.Status.FINISHED if is_over else Tournament.Status.RUNNING


def is_walkover(history: History, pairing: PairingState) -> bool:
    """Whether the site forfeited a pairing for an entry that was away, so nobody entered it."""
    losing = [side for side in (pairing.ns, pairing.ew) if side != pairing.winners]
    return pairing.outcome.kind in (Kind.FORFEIT, Kind.DOUBLE_FORFEIT) and all(
        history.is_away(side, pairing.round) for side in losing
    )


def require_unplayed(history: History, pairings: list[PairingState]) -> None:
    if played := [p for p in pairings if p.has_begun and not is_walkover(history, p)]:
        message = _("That would change a match that has a result. Clear it first: %(tables)s.")
        raise Conflict(message % {"tables": name_tables(played)}, "played")


def requalify(tournament: Tournament) -> None:
    """After a pool's result is corrected, draw the bracket again, unless it has a result."""
    history = History.of(tournament)
    knockouts = [pairing for pairing in history.pairings if pairing.slot]
    if any(p.has_begun and not is_walkover(history, p) for p in knockouts):
        return
    drawn = bracket_seeds(history)
    due = tournament.rules.due_bracket_seeds(history)
    if due and due != drawn and len(due) == len(drawn):
        tournament.entries.update(bracket_seeding=None)
        for number, pk in enumerate(due, 1):
            tournament.entries.filter(pk=pk).update(bracket_seeding=number)


def _follow_bracket(tournament: Tournament) -> None:
    """Seat the rounds already paired as the results now give them."""
    history = History.of(tournament)
    meetings = tournament.rules.meetings(history)
    for number in range(tournament.pool_rounds + 1, history.last_round + 1):
        due = {p.slot: p for p in plan_bracket_round(tournament, meetings, number).pairings}
        byes = set(history.byes_of(number))
        stored = [old for old in history.pairings_of(number) if old.slot in due]
        if changes := [(old, due[old.slot]) for old in stored if _differ(old, due[old.slot], byes)]:
            require_unplayed(history, [old for old, _new in changes])
            reseat(history, changes)
            history = History.of(tournament)
            meetings = tournament.rules.meetings(history)
    # A slot may exist only after a certain result, and then a correction can take it away.
    _remove(history, [old for old in history.pairings if old.slot and old.slot not in meetings])
    last = max(meeting.slot.round for meeting in meetings.values())
    tournament.total_rounds = tournament.pool_rounds + last


def _remove(history: History, pairings: list[PairingState]) -> None:
    """Delete unplayed pairings, and any round that they leave empty."""
    if not pairings:
        return
    require_unplayed(history, pairings)
    ids = [pairing.id for pairing in pairings]
    Match.objects.filter(leg__pairing__in=ids).delete()
    Pairing.objects.filter(pk__in=ids).delete()
    history.tournament.rounds.filter(pairings=None).delete()


def _differ(old: PairingState, new: PlannedPairing, byes: set[int]) -> bool:
    return (old.ns, old.ew, not byes.isdisjoint(old.entries)) != (new.ns, new.ew, new.is_bye)

"""What follows from a changed result, inside the same transaction."""

from django.utils.translation import gettext as _

from common.errors import Conflict
from games.models import Match
from tournaments.actions.tables import reseat
from tournaments.drawing.field import qualifiers
from tournaments.drawing.in_bracket import plan_bracket
from tournaments.drawing.plan import PlannedPairing
from tournaments.history.knockout import bracket_seeds
from tournaments.history.loading import History
from tournaments.history.pairings import PairingState
from tournaments.history.progress import is_played_out, matches_of, name_tables
from tournaments.models import Tournament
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
        is_over = not unfinished.exists() and is_played_out(History.of(tournament))
        tournament.status = Tournament.Status.FINISHED if is_over else Tournament.Status.RUNNING


def is_walkover(history: History, pairing: PairingState) -> bool:
    """Forfeited by the site for an entry that was away, so it is no result of the organiser's."""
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
    due = qualifiers(history, history.withdrawn.difference(drawn))
    if due != drawn and len(due) == len(drawn):
        tournament.entries.update(bracket_seeding=None)
        for number, pk in enumerate(due, 1):
            tournament.entries.filter(pk=pk).update(bracket_seeding=number)


def _follow_bracket(tournament: Tournament) -> None:
    history = History.of(tournament)
    for number in range(tournament.pool_rounds + 1, history.last_round + 1):
        due = {planned.slot: planned for planned in plan_bracket(history, number).pairings}
        byes = set(history.byes_of(number))
        stored = history.pairings_of(number)
        if changes := [(old, due[old.slot]) for old in stored if _differ(old, due[old.slot], byes)]:
            require_unplayed(history, [old for old, _new in changes])
            reseat(history, changes)
            history = History.of(tournament)


def _differ(old: PairingState, new: PlannedPairing, byes: set[int]) -> bool:
    return (old.ns, old.ew, not byes.isdisjoint(old.entries)) != (new.ns, new.ew, new.is_bye)

"""Ending a tournament before its last result. Otherwise it ends by itself, with that result."""

from django.utils.translation import gettext as _

from clubs.models import User
from common.bulk import delete_rows
from common.errors import Conflict
from games.models import Match
from tournaments.actions.settling import settle
from tournaments.consequences import Consequence, Effect
from tournaments.history.loading import read_ahead
from tournaments.history.progress import matches_of, name_tables
from tournaments.lock import changing, log
from tournaments.models import Tournament
from tournaments.refusals import finished_refusal, seed_published_refusal


def finish_tournament(
    actor: User | None, tournament: Tournament, *, abandon_unplayed: bool = False
) -> list[Consequence]:
    """End a tournament on the results so far. A round that has none counts for nobody."""
    read = read_ahead(tournament)
    with changing(tournament):
        if tournament.is_finished:
            return []
        history = read()
        awaited = history.awaited
        if awaited and not abandon_unplayed:
            message = _("Results are missing or unconfirmed: %(tables)s.")
            raise Conflict(message % {"tables": name_tables(awaited)}, "awaited")
        if tournament.is_automatic:
            # Finishing publishes the seed, so nothing may be played on its cards afterwards.
            delete_rows(matches_of(tournament).exclude(status=Match.Status.FINISHED))
        tournament.status, tournament.finished_early = Tournament.Status.FINISHED, True
        voided = history.rounds_voided_by_finishing
        also = [Consequence(Effect.ROUND_VOID, number) for number in voided]
        log(actor, tournament, "finish_tournament", also=also, abandoned=len(awaited))
    return also


def reopen_tournament(actor: User | None, tournament: Tournament) -> None:
    """Go on with a tournament that was finished early, from where it stopped."""
    with changing(tournament):
        if tournament.site_deals:
            raise seed_published_refusal()
        if tournament.is_finished and not tournament.finished_early:
            raise Conflict(finished_refusal(tournament).message)
        if not tournament.finished_early:
            raise Conflict(_("Only a tournament that was finished early can be reopened."))
        tournament.finished_early = False
        has_begun = tournament.rounds.exists()
        tournament.status = Tournament.Status.RUNNING if has_begun else Tournament.Status.OPEN
        log(actor, tournament, "reopen_tournament")
        settle(tournament)

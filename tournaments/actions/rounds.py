"""Making and undoing rounds."""

from django.utils import timezone
from django.utils.translation import gettext as _

from clubs.models import User
from common.errors import Conflict
from games.models import Match
from tournaments.actions.bot_field import clear_the_field
from tournaments.actions.lock import changing, log
from tournaments.actions.settling import require_unplayed, settle, ties_by_seeding
from tournaments.actions.submissions import close_entries
from tournaments.actions.tables import add_pairings
from tournaments.actions.waiting_list import fill_places
from tournaments.finished import finished_refusal
from tournaments.formats.next_round import plan_next_round
from tournaments.formats.plan import GivenPairings, RoundPlan
from tournaments.history.loading import History
from tournaments.models import Entry, Place, Round, Tournament

SETTLED_BY_A_DRAW = ("total_rounds", "pool_rounds", "bracket_size", "matches_per_pairing")


def pair_next_round(
    actor: User | None,
    tournament: Tournament,
    pairings: GivenPairings | None = None,
    *,
    number: int | None = None,
    accept_rematches: bool = False,
) -> Round:
    """Pair the next round. With `number`, a repeat returns that round and changes nothing."""

    def plan_from(history: History) -> RoundPlan | Round:
        if number is not None and 1 <= number <= history.last_round:
            return history.rounds[number - 1]
        if number not in (None, history.last_round + 1):
            message = _("The next round is round %(next)d, not %(asked)d.")
            raise Conflict(message % {"next": history.last_round + 1, "asked": number})
        return plan_next_round(history, pairings, accept_rematches)

    if tournament.is_open and number in (None, 1):
        closes = tournament.rules.takes_submissions and pairings is None
        if closes and (awaiting_checks := close_entries(actor, tournament)):
            return awaiting_checks
        clear_the_field(tournament)
    # On SQLite the lock stops the whole site's writes, so the search is done before taking it.
    history = History.of(tournament)
    plan = plan_from(history)
    if isinstance(plan, Round):
        return plan
    with changing(tournament):
        if tournament.revision != history.tournament.revision:
            history = History.of(tournament)
            plan = plan_from(history)
            if isinstance(plan, Round):
                return plan
        round = _store(tournament, history, plan)
        facts = {"round": round.number, "by_hand": pairings is not None}
        log(actor, tournament, "pair_next_round", None, None, round.consequences, **facts)
        settle(tournament)
    return round


def _store(tournament: Tournament, history: History, plan: RoundPlan) -> Round:
    if plan.number == 1 or tournament.bracket_size != history.tournament.bracket_size:
        _save_seeding(history)
        for name in SETTLED_BY_A_DRAW:
            setattr(tournament, name, getattr(history.tournament, name))
    tournament.status = Tournament.Status.RUNNING
    round = Round.objects.create(tournament=tournament, number=plan.number)
    round.is_new = True
    ties = ties_by_seeding(history) if plan.number == tournament.pool_rounds + 1 else []
    round.consequences = ties + add_pairings(history, round, plan.pairings)
    if not tournament.is_bracket_round(plan.number):
        seated = {pk for pairing in plan.pairings for pk in pairing.ns + pairing.ew}
        byes = set(plan.byes)
        Place.objects.bulk_create(
            Place(
                round=round,
                entry_id=pk,
                state=Place.State.BYE if pk in byes else Place.State.ABSENT,
                left=pk in byes and history.entries[pk].withdrawn,
            )
            for pk in history.entries
            if pk not in seated
        )
    return round


def _save_seeding(history: History) -> None:
    # An upsert: `bulk_update` builds a CASE for each row, which takes ten times as long.
    Entry.objects.bulk_create(
        history.entries.values(),
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["seeding", "pool", "bracket_seeding"],
    )


def undo_round(actor: User | None, tournament: Tournament, number: int) -> None:
    """Remove the last round, if it has no results. `number` guards against a double click."""
    with changing(tournament):
        history = History.of(tournament)
        if number != history.last_round or not number:
            raise Conflict(_("Only the last round can be undone."))
        if tournament.is_automatic and (number > 1 or tournament.is_finished):
            raise Conflict(_("The rounds of a bot tournament follow by themselves."))
        if tournament.finished_early:
            raise finished_refusal(tournament)
        require_unplayed(history, history.pairings_of(number))
        round = history.rounds[-1]
        Match.objects.filter(leg__pairing__round=round).delete()
        round.delete()
        if number == tournament.pool_rounds + 1:
            tournament.bracket_size = 0
            tournament.entries.update(bracket_seeding=None)
        if number == 1:
            tournament.status = Tournament.Status.OPEN
            tournament.total_rounds, tournament.pool_rounds = None, 0
            tournament.tie_orders, tournament.keeps_old_standings = [], False
            tournament.entries.update(pool=None)
        log(actor, tournament, "undo_round", round=number)
        fill_places(tournament)
        settle(tournament)


def restart_clock(actor: User | None, tournament: Tournament) -> None:
    with changing(tournament):
        round = tournament.rounds.last()
        if round is None or tournament.is_finished:
            raise Conflict(_("No round is being played."))
        round.started_at = timezone.now()
        round.save()
        log(actor, tournament, "restart_clock", round=round.number)

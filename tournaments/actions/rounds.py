"""Making and undoing rounds."""

from django.utils import timezone
from django.utils.translation import gettext as _

from clubs.models import User
from common.bulk import NewRows, delete_rows, update_rows
from common.errors import Conflict
from games.models import Match
from tournaments.actions.bot_field import clear_the_field
from tournaments.actions.settling import require_unplayed, settle, ties_by_seeding
from tournaments.actions.tables import new_tables
from tournaments.features import features_of
from tournaments.formats.next_round import plan_next_round
from tournaments.formats.plan import GivenPairings, RoundPlan
from tournaments.history.loading import History, read_ahead
from tournaments.lock import changing, log
from tournaments.models import Place, Round, Tournament
from tournaments.refusals import finished_refusal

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

    def prepare() -> _NewRound | Round:
        history = History.of(tournament)
        if number is not None and 1 <= number <= history.last_round:
            return history.rounds[number - 1]
        if number not in (None, history.last_round + 1):
            message = _("The next round is round %(next)d, not %(asked)d.")
            raise Conflict(message % {"next": history.last_round + 1, "asked": number})
        return _NewRound(history, plan_next_round(history, pairings, accept_rematches))

    if tournament.is_open and number in (None, 1):
        for feature in features_of(tournament) if pairings is None else ():
            if put_off := feature.before_start(actor):
                return put_off
        clear_the_field(tournament)
    # On SQLite the lock stops the whole site's writes, so all but the writing is done before it.
    ready = prepare()
    if isinstance(ready, _NewRound) and ready.is_outdated():
        ready = prepare()
    if isinstance(ready, Round):
        return ready
    with changing(tournament):
        if tournament.revision != ready.history.tournament.revision:
            ready = prepare()
            if isinstance(ready, Round):
                return ready
        round = ready.store(tournament)
        facts = {"round": round.number, "by_hand": pairings is not None}
        verb = tournament.rules.words.pairing_verb
        log(actor, tournament, verb, None, None, round.consequences, **facts)
        settle(tournament)
    return round


class _NewRound:
    """A planned round's rows, ready to be inserted."""

    def __init__(self, history: History, plan: RoundPlan) -> None:
        tournament = history.tournament
        self.history, self.round = history, Round(tournament=tournament, number=plan.number)
        self.round.starts_on, self.round.ends_on = plan.days or (None, None)
        self.later = [_NewRound(history, later) for later in plan.later]
        self.ties = ties_by_seeding(history) if plan.number == tournament.pool_rounds + 1 else []
        self.tables = new_tables(history, self.round, plan.pairings)
        self.idle = NewRows([] if tournament.is_bracket_round(plan.number) else self._idle(plan))

    def _idle(self, plan: RoundPlan) -> list[Place]:
        seated = {pk for pairing in plan.pairings for pk in pairing.ns + pairing.ew}
        byes = set(plan.byes)
        return [
            Place(
                round=self.round,
                entry_id=pk,
                state=Place.State.BYE if pk in byes else Place.State.ABSENT,
                left=pk in byes and entry.withdrawn,
            )
            for pk, entry in self.history.entries.items()
            if pk not in seated
        ]

    def is_outdated(self) -> bool:
        planned = self.history.tournament
        return not Tournament.objects.filter(pk=planned.pk, revision=planned.revision).exists()

    def store(self, tournament: Tournament) -> Round:
        planned, round = self.history.tournament, self.round
        if round.number == 1 or tournament.bracket_size != planned.bracket_size:
            update_rows(list(self.history.entries.values()), ["seeding", "pool", "bracket_seeding"])
            for name in SETTLED_BY_A_DRAW:
                setattr(tournament, name, getattr(planned, name))
        tournament.status = Tournament.Status.RUNNING
        round.tournament, round.is_new = tournament, True
        round.save()
        round.consequences = self.ties + self.tables.insert()
        self.idle.insert()
        for later in self.later:
            round.consequences = [*round.consequences, *later.store(tournament).consequences]
        return round


def undo_round(actor: User | None, tournament: Tournament, number: int) -> None:
    """Remove the last round, if it has no results. `number` guards against a double click.

    Any rounds that were published along with it go too.
    """
    read = read_ahead(tournament)
    with changing(tournament):
        history = read()
        number = tournament.rules.first_undone(history, number)
        if tournament.is_automatic and (number > 1 or tournament.is_finished):
            raise Conflict(_("The rounds of a bot tournament follow by themselves."))
        if tournament.finished_early:
            raise finished_refusal(tournament)
        require_unplayed(history, [p for p in history.pairings if p.round >= number])
        undone = tournament.rounds.filter(number__gte=number)
        delete_rows(Match.objects.filter(leg__pairing__round__in=undone))
        delete_rows(undone)
        if number == tournament.pool_rounds + 1:
            tournament.bracket_size = 0
            tournament.entries.update(bracket_seeding=None)
        if number == 1:
            tournament.status = Tournament.Status.OPEN
            tournament.total_rounds, tournament.pool_rounds = None, 0
            tournament.tie_orders = []
            tournament.entries.update(pool=None)
        log(actor, tournament, tournament.rules.words.undo_verb, round=number)
        settle(tournament)


def restart_clock(actor: User | None, tournament: Tournament) -> None:
    with changing(tournament):
        round = tournament.rounds.last()
        if round is None or tournament.is_finished:
            raise Conflict(_("No round is being played."))
        round.started_at = timezone.now()
        round.save()
        log(actor, tournament, "restart_clock", round=round.number)

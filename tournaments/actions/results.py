"""An organiser's word on a match between people."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.translation import gettext as _

from clubs.models import User
from common.errors import Conflict
from games.models import Match
from games.results import erase_result, sheet_of, store_sheet
from games.sheets import Sheet, complete_for
from games.waking import wake_workers
from ratings.recompute.updating import mark_stale
from tournaments.actions.lock import changing, log, reread
from tournaments.actions.settling import requalify, settle
from tournaments.models import Leg, Pairing


@contextmanager
def changing_result(match: Match) -> Iterator[Pairing]:
    if not match.takes_sheets:
        raise Conflict(_("Bots play their own matches: this result cannot be entered."))
    leg = Leg.objects.select_related("pairing__round__tournament").filter(match=match).first()
    if leg is None:
        raise Conflict(_("This match is not part of a tournament."), "gone")
    with changing(leg.pairing.round.tournament):
        reread(match, lock=True)
        yield leg.pairing


def record_result(
    actor: User | None, match: Match, sheet: Sheet, revision: int | None = None
) -> None:
    """Enter or correct a result. `revision` is the one that the editor saw, and a correction
    needs it, so that nobody overwrites a result unawares."""
    with changing_result(match) as pairing:
        sheet = complete_for(sheet, match)
        require_current(match, revision)
        write_result(actor, "record_result", pairing, match, sheet)


def clear_result(actor: User | None, match: Match, revision: int | None = None) -> None:
    """Back to unplayed, with any reports dropped."""
    with changing_result(match) as pairing:
        require_current(match, revision)
        if match.status != Match.Status.PENDING:
            write_result(actor, "clear_result", pairing, match, None)


def write_result(
    actor: User | None, verb: str, pairing: Pairing, match: Match, sheet: Sheet | None, **facts: int
) -> None:
    before = sheet_of(match)
    if sheet:
        store_sheet(match, sheet)
    else:
        erase_result(match)
    match.reports.all().delete()
    log_result(actor, verb, pairing, match, before, sheet, **facts)
    tournament = pairing.round.tournament
    if sheet and pairing.stage == Pairing.Stage.POOL and tournament.bracket_size:
        requalify(tournament)
    settle(tournament)
    if match.played_at:
        mark_stale(match)
        wake_workers()


def log_result(
    actor: User | None,
    verb: str,
    pairing: Pairing,
    match: Match,
    before: Sheet | None,
    after: Sheet | None,
    **facts: int,
) -> None:
    seated = list(pairing.places.order_by("id").values_list("entry", "side"))
    log(
        actor,
        pairing.round.tournament,
        verb,
        match,
        {"sheet": before.to_json()} if before else None,
        round=pairing.round.number,
        table=pairing.table,
        ns_entries=[entry for entry, side in seated if side == "NS"],
        ew_entries=[entry for entry, side in seated if side == "EW"],
        sheet=after.to_json() if after else None,
        **facts,
    )


def require_current(match: Match, revision: int | None) -> None:
    """Raise `Conflict` unless the editor has seen the result that is stored."""
    if revision is None and match.is_finished:
        message = _("This match already has a result. To change it, give its revision.")
        raise Conflict(message, "stale")
    if revision not in (None, match.revision):
        raise Conflict(_("Someone has changed this result since you read it."), "stale")

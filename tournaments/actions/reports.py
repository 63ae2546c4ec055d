"""Results told by the players. One counts once the other side or an organiser confirms it.

Any match is reported by `file_report`, and confirmed by storing what `awaited_report` gives. The
match's owner, a tournament here or a club for a friendly, adds its lock and its line in the log.
"""

from datetime import datetime

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from clubs.models import User
from common.errors import Conflict
from engine import other_side
from games.models import Match
from games.scoring.sheets import Sheet, complete_for
from tournaments.actions.results import changing_result, date_result, log_result, write_result
from tournaments.consequences import Consequence
from tournaments.features import features_of
from tournaments.models import Entry, Pairing, Report
from tournaments.refusals import finished_refusal, result_in_refusal


def report_result(
    actor: User | None, match: Match, entry: Entry, sheet: Sheet, played_at: datetime | None = None
) -> None:
    """Record one side's report of a result.

    It replaces that side's earlier report. Two that agree make the result; else neither counts.
    """
    with changing_result(match) as pairing:
        side = _side_of(pairing, match, entry)
        sheet = complete_for(sheet, match)
        date_result(pairing, match, sheet, played_at)
        theirs = reports_of(match).get(other_side(side))
        if theirs and theirs.agrees_with(sheet):
            fuller = theirs if theirs.deals else sheet
            write_result(actor, "confirm_result", pairing, match, fuller, entry=entry.pk)
            return
        file_report(match, side, sheet)
        log_result(actor, "report_result", pairing, match, None, sheet, entry=entry.pk)
        for feature in features_of(pairing.round.tournament):
            feature.after_result(pairing, match, entry)


def confirm_report(
    actor: User | None, match: Match, entry: Entry, seen: Sheet | None = None
) -> None:
    """A side accepts what the other reported."""
    with changing_result(match) as pairing:
        sheet = awaited_report(match, other_side(_side_of(pairing, match, entry)), seen)
        write_result(actor, "confirm_result", pairing, match, sheet, entry=entry.pk)


def confirm_result(
    actor: User | None, match: Match, side: str | None = None, seen: Sheet | None = None
) -> list[Consequence]:
    """An organiser accepts a report."""
    with changing_result(match) as pairing:
        sheet = awaited_report(match, side, seen)
        return write_result(actor, "confirm_result", pairing, match, sheet)


def file_report(match: Match, side: str, sheet: Sheet) -> None:
    """Keep a side's word on a match, in place of its earlier one. The caller holds the lock."""
    Report.objects.update_or_create(match=match, side=side, defaults={"sheet": sheet.to_json()})
    match.status = Match.Status.REPORTED
    match.save()


def awaited_report(
    match: Match, side: str | None = None, seen: Sheet | None = None, revision: int | None = None
) -> Sheet:
    """The report that waits for an answer. Where the sides disagree, `side` says whose.

    Raises `Conflict` unless it is the sheet that was `seen`, of the match at that `revision`.
    """
    reports = [sheet for by, sheet in reports_of(match).items() if side in (None, by)]
    if not reports:
        raise Conflict(_("There is no report to confirm."))
    if len(reports) > 1:
        message = _("The two sides disagree. Say whose report stands, or enter the result.")
        raise Conflict(message, "disputed")
    if seen not in (None, reports[0]) or revision not in (None, match.revision):
        raise Conflict(_("The report has changed since you read it. Check it again."), "stale")
    return reports[0]


def reports_of(match: Match) -> dict[str, Sheet]:
    return {report.side: Sheet.from_json(report.sheet) for report in match.reports.all()}


def _side_of(pairing: Pairing, match: Match, entry: Entry) -> str:
    place = pairing.places.filter(entry=entry).first()
    if place is None:
        raise PermissionDenied(_("Only those who play a match can report it."))
    if match.is_finished:
        raise result_in_refusal()
    if pairing.round.tournament.is_finished:
        raise finished_refusal(pairing.round.tournament)
    return place.side

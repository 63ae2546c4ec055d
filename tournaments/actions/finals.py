"""Starting the final of a contest, with nobody there to do it."""

from contextlib import suppress

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from common.errors import Conflict
from games.bots.trials import check_next_upload
from games.models import MatchKind
from tournaments.actions.lock import changing
from tournaments.actions.rounds import pair_next_round
from tournaments.actions.submissions import follow_checks
from tournaments.models import Tournament


def check_and_follow(author: int | None = None) -> bool:
    """Check the next upload, and if it was a submission act on its verdict at once."""
    found = check_next_upload(author)
    if found:
        start_due_finals()
    return found


def start_due_finals() -> None:
    """Start each contest whose entries have closed and been checked. Harmless to repeat.

    One with fewer than two entries stays open, for its organiser to extend or to end.
    """
    follow_checks()
    closed = Q(status=Tournament.Status.OPEN, entries_close_at__lte=timezone.now())
    begun_empty = Q(status=Tournament.Status.RUNNING, total_rounds=None)
    for contest in Tournament.objects.filter(closed | begun_empty, kind=MatchKind.BOTS):
        if contest.rules.takes_submissions and _is_ready(contest):
            _start(contest)


def _is_ready(contest: Tournament) -> bool:
    if contest.submissions.filter(pending=True).exists():
        return False
    entries = contest.entries.filter(withdrawn=False, waiting=False)
    return not contest.is_open or entries.count() >= 2


@transaction.atomic
def _start(contest: Tournament) -> None:
    with changing(contest):
        if contest.is_finished or contest.total_rounds:
            return
        if contest.is_open and not contest.is_past_closing_time:
            return  # The deadline has just been put back.
        contest.rounds.all().delete()
        contest.status = Tournament.Status.OPEN
    with suppress(Conflict):
        pair_next_round(None, contest, number=1)

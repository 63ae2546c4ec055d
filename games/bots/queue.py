"""The queue of bot matches: rows that a worker claims under a lease and finishes once."""

import secrets
import socket
from contextlib import AbstractContextManager
from datetime import timedelta

from django.db.models import Case, F, QuerySet, Value, When
from django.db.models.expressions import Combinable
from django.db.models.functions import Now

from clubs.models import Team
from games.bots.playing import lack_for, players_left
from games.models import BotVersion, Match, Mode
from games.workers import kept_ahead

LEASE = timedelta(seconds=15)
# Seconds before each further attempt. Without them a passing trouble, such as a full temporary
# folder, would use up the attempts of every queued match at once.
PAUSES = (0, 5, 30, 120)
MOST_ATTEMPTS = len(PAUSES) + 1


def waiting() -> QuerySet[Match]:
    return Match.objects.filter(status=Match.Status.PENDING, mode=Mode.AUTOMATIC)


def running() -> QuerySet[Match]:
    return Match.objects.filter(status=Match.Status.RUNNING)


def due() -> QuerySet[Match]:
    """What this process could play now. On a waiting match, `lease_until` ends its pause."""
    rows = waiting().exclude(lease_until__gt=Now())
    if players := players_left():
        # No join: Django would move an update's conditions into a subquery, which PostgreSQL
        # does not check again after waiting for the row, and two claims would both succeed.
        teams = Team.with_any_of(players)
        return rows.exclude(ns__in=teams).exclude(ew__in=teams)
    return rows


def due_shares() -> list[str]:
    """The shares that have a match due. Each costs one look in the index, however many it has."""
    found: list[str] = []
    rows = due().order_by("share").values_list("share", flat=True)
    while (share := (rows.filter(share__gt=found[-1]) if found else rows).first()) is not None:
        found.append(share)
    return found


def left() -> QuerySet[Match]:
    """The matches that a worker could not run, with its reason in `error`."""
    return waiting().filter(setback=Match.Setback.LEFT)


def claim_next(share: str | None = None) -> Match | None:
    """Take the most urgent waiting match, of one share or of any, that this machine can run."""
    while match := _claim_any(due() if share is None else due().filter(share=share)):
        lacks = {lack_for(version) for version in _load_bots(match)} - {""}
        if not lacks:
            return match
        reason = f"Left by a worker on {socket.gethostname()}. {min(lacks)}"
        _release(still_held(match), Match.Setback.LEFT, reason)
    return None


def _claim_any(rows: QuerySet[Match]) -> Match | None:
    """Claim one of these matches. Of two workers that try the same row, only one gets it."""
    while candidates := list(rows.order_by("priority", "id").values_list("id", flat=True)[:8]):
        for pk in candidates:
            lease = secrets.token_hex(16)
            claim = {"lease": lease, "lease_until": Now() + LEASE}
            row = rows.filter(pk=pk)
            if row.update(status=Match.Status.RUNNING, attempts=F("attempts") + 1, **claim):
                for match in Match.objects.select_related("ns", "ew").filter(pk=pk, lease=lease):
                    return match
    return None


def _load_bots(match: Match) -> list[BotVersion]:
    """Load the bots of a match's seats.

    Joining each seat to its bot would take as long as house bots take to play the match.
    """
    teams = match.ns, match.ew
    seated = {player for team in teams for player in (team.a_id, team.b_id)}
    versions = BotVersion.objects.select_related("bot", "player").filter(player__in=seated)
    players = {version.player_id: version.player for version in versions}
    for team in teams:
        if team.a_id in players and team.b_id in players:
            team.a, team.b = players[team.a_id], players[team.b_id]
    return list(versions)


def still_held(match: Match) -> QuerySet[Match]:
    """The match's row, unless it has been taken from this worker since its claim."""
    return Match.objects.filter(pk=match.pk, status=Match.Status.RUNNING, lease=match.lease)


def renewing(match: Match) -> AbstractContextManager[None]:
    """Keep the lease alive for as long as the block runs, however slow the bots are."""
    return kept_ahead(still_held(match), "lease_until", LEASE)


def give_back(match: Match, error: str) -> None:
    """Put a match back in the queue after a failure of ours.

    Such a failure is never a result: the match waits again, until it has failed too often.
    """
    pause = timedelta(seconds=PAUSES[min(match.attempts, len(PAUSES)) - 1])
    # On SQLite, `Now() + 0` sorts after the `Now()` of the same millisecond.
    _requeue(still_held(match), Match.Setback.ERROR, error, Now() + pause if pause else None)


def requeue_lapsed() -> int:
    lapsed = running().filter(lease_until__lt=Now())
    # Reading first spares an idle SQLite site the write lock.
    if not lapsed.exists():
        return 0
    return _requeue(lapsed, Match.Setback.LAPSED, "The worker stopped answering.")


def requeue_all() -> int:
    """Put every running match back in the queue, without counting a failed attempt.

    A site does this when it starts and has no worker elsewhere, since its own stop cut them short.
    """
    return _release(running(), setback="", error="")


def _release(matches: QuerySet[Match], setback: str, error: str) -> int:
    """Undo the claim, and with it the attempt."""
    unclaimed = {"lease": "", "lease_until": None, "attempts": F("attempts") - 1}
    return matches.update(status=Match.Status.PENDING, setback=setback, error=error, **unclaimed)


def _requeue(
    matches: QuerySet[Match], setback: str, error: str, not_before: Combinable | None = None
) -> int:
    status = Case(
        When(attempts__gte=MOST_ATTEMPTS, then=Value(Match.Status.FAILED)),
        default=Value(Match.Status.PENDING),
    )
    return matches.update(
        status=status, lease="", lease_until=not_before, setback=setback, error=error
    )

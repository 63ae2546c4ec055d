"""Keeps the stored ratings equal to what the stored results give.

Whoever changes a result marks its pool in the same transaction. For a club, a worker then takes
the pool's lock for one short turn at a time: it undoes the steps from that result on, and rates
what follows. Each turn commits a consistent state, so any worker can carry on from it. The bots'
pool is fitted again as a whole, by `ratings.recompute.bots`.
"""

import time
from datetime import UTC, datetime

from django.db import transaction
from django.db.models import Value
from django.db.models.functions import Coalesce, Least, Now

from clubs.access import Viewer, require_admin, require_organiser
from clubs.audit import log
from clubs.models import Club, User
from games.models import Match, MatchKind, Mode
from games.workers import wake_workers
from ratings.models import Pool, Step
from ratings.recompute.bots import refit
from ratings.recompute.matches import next_matches
from ratings.recompute.steps import NEWEST_FIRST, NextStep, publish, undo_steps

MATCHES_PER_TURN = 1000
UNDONE_PER_TURN = 3000
# SQLite's lock is the whole site's, and those who wait for it try again every 0.1 s.
REST_SECONDS = 0.11
SECONDS_PER_CALL = 1.0
THE_BEGINNING = datetime(1, 1, 2, tzinfo=UTC)


def mark_stale(match: Match) -> None:
    """Have a match rated again. Call it in the transaction that stores or removes the result.

    If `played_at` changes, call it with the old value too. The caller wakes the workers.
    """
    if match.played_at is None:
        return
    mark_since(match.club_id if Mode(match.mode).is_rated_in_club else None, match.played_at)


def mark_pool_stale(club: Club | None) -> None:
    """Have a club's pool, or else the bots', rebuilt from its first match."""
    mark_since(club.pk if club else None, THE_BEGINNING)
    wake_workers()


def mark_since(club_id: int | None, moment: datetime) -> None:
    """Note that a pool's ratings are out of date from this moment on."""
    earliest = Least(Coalesce("stale_from", Value(moment)), Value(moment))
    pools = Pool.objects.filter(club=club_id)
    if not pools.update(behind=True, stale_from=earliest):
        Pool.objects.get_or_create(
            club_id=club_id, kind=MatchKind.PEOPLE if club_id else MatchKind.BOTS
        )
        pools.update(behind=True, stale_from=earliest)


def require_rebuilder(viewer: Viewer, club: Club | None) -> User:
    return require_organiser(viewer, club) if club else require_admin(viewer)


@transaction.atomic
def rebuild_ratings(actor: User, club: Club | None) -> None:
    """Have the workers rate a club's matches, or else the bots', again from the first."""
    mark_pool_stale(club)
    log(club, actor, "rebuild_ratings", Pool.objects.get(club=club))


def update_stale_pools() -> bool:
    """Work on the pools that are behind, for about a second at most. False if none was."""
    due = Pool.objects.filter(behind=True).exclude(next_fit_at__gt=Now())
    pools: dict[int | None, int] = dict(due.values_list("club", "id"))
    found = bool(pools)
    if bots := pools.pop(None, None):
        refit(bots)
    waiting = list(pools.values())
    deadline = time.monotonic() + SECONDS_PER_CALL
    while waiting and time.monotonic() < deadline:
        waiting = [pool for pool in waiting if not _take_turn(pool)]
    return found


def _take_turn(pool_id: int) -> bool:
    """Undo or rate one batch of a club's matches. True once its pool is up to date."""
    behind = Pool.objects.filter(pk=pool_id, behind=True)
    seen = behind.filter(long_replay=True).first()
    started = time.monotonic()
    prepared = _prepare(seen) if seen else None
    if seen:
        time.sleep(max(0, started + REST_SECONDS - time.monotonic()))
    with transaction.atomic():
        pool = behind.select_for_update(no_key=True).first()
        if pool is None:
            return True
        overtaken = seen is not None and seen.turns != pool.turns
        if not overtaken:
            if prepared:
                # A result that changed meanwhile has set `stale_from`, which will undo this step.
                prepared.save(pool)
            else:
                _advance(pool)
            pool.long_replay = pool.behind
            pool.turns += 1
            pool.save()
    if overtaken:
        time.sleep(5 * REST_SECONDS)  # Another worker is on this pool: leave it to that one.
    return not pool.behind


def _prepare(pool: Pool) -> NextStep | None:
    """Rate the next full batch outside the lock, so that a long rebuild leaves it free."""
    last = _last_step(pool)
    if last and pool.stale_from and pool.stale_from <= last.last_played_at:
        return None
    matches = list(next_matches(pool, last, MATCHES_PER_TURN))
    return NextStep(pool, matches) if len(matches) == MATCHES_PER_TURN else None


def _advance(pool: Pool) -> None:
    if pool.stale_from and not undo_steps(pool, UNDONE_PER_TURN):
        return
    pool.stale_from = None
    matches = list(next_matches(pool, _last_step(pool), MATCHES_PER_TURN))
    if matches:
        NextStep(pool, matches).save(pool)
    if len(matches) < MATCHES_PER_TURN:
        publish(pool)
        pool.behind = False


def _last_step(pool: Pool) -> Step | None:
    return pool.steps.order_by(*NEWEST_FIRST).only("pool", "last_played_at", "last_match").first()

"""Rates the bots' pool again as a whole, and replaces its rows.

One worker at a time fits the pool, under a lease and outside any lock. Results that arrive
meanwhile leave the pool behind, for the next fit.
"""

import time
from datetime import timedelta
from uuid import uuid4

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Now

from games.leases import database_now, kept_ahead
from ratings.models import Pool, Rating

LEASE = timedelta(seconds=15)
# From this size on, a fit is followed by a pause half as long, which leaves time for matches.
LARGE_POOL = 200  # ratings


def refit(pool_id: int) -> bool:
    """Fit the pool if it is behind. False if it is not, or if it is not this worker's turn."""
    # Imported here, so that a site with no bot matches never loads NumPy.
    from ratings.recompute.bot_ratings import fitted_ratings

    turn = _claim(pool_id)
    if turn is None:
        return False
    started = time.monotonic()
    held = Pool.objects.filter(pk=pool_id, turns=turn)
    with kept_ahead(held, "next_fit_at", LEASE):
        ratings = fitted_ratings()
    took = timedelta(seconds=time.monotonic() - started)
    pause = took / 2 if len(ratings) >= LARGE_POOL else None
    with transaction.atomic():
        if pool := held.select_for_update(no_key=True).first():
            _publish(pool, ratings, pause)
    return True


def _claim(pool_id: int) -> int | None:
    """Take the lease, and return the number of this turn. A later result sets `stale_from`."""
    due = Pool.objects.filter(pk=pool_id, behind=True).exclude(next_fit_at__gt=Now())
    last = due.values_list("turns", flat=True).first()
    if last is None:
        return None
    claim = {"turns": F("turns") + 1, "stale_from": None, "next_fit_at": Now() + LEASE}
    return last + 1 if due.filter(turns=last).update(**claim) else None


def _publish(pool: Pool, ratings: list[Rating], pause: timedelta | None) -> None:
    pool.turns += 1  # This ends the lease, so that a late renewal does nothing.
    pool.publications += 1
    pool.edition = uuid4().hex
    pool.behind = pool.stale_from is not None
    pool.next_fit_at = database_now() + pause if pause else None
    pool.save()
    for rating in ratings:
        rating.pool_id, rating.publication, rating.unpublished = pool.pk, pool.publications, False
    pool.ratings.all().delete()
    Rating.objects.bulk_create(ratings, batch_size=500)

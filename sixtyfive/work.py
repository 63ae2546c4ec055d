"""What workers do when they are woken, and what the sweeper does in case they were not."""

import math
import time
from collections.abc import Callable

from clubs.throttling import forget_old_counts
from games.actions.practice import clear_abandoned_practice
from games.actions.review import review_next_deal
from games.actions.trials import check_next_upload, due_trials
from games.bots import queue
from games.waking import MOST_WAKE_UPS, unread_wake_ups, wake_workers
from ratings.recompute.updating import update_stale_pools
from tournaments.actions.bot_matches import advance_all, play_next_match
from tournaments.actions.ladder import expire_old_games, schedule_ladder

# Most urgent first. Each does one row's work, and says whether it found any.
JOBS: tuple[Callable[[], bool], ...] = (check_next_upload, review_next_deal, play_next_match)
BURST_SECONDS = 0.2


def drain(seconds: float = math.inf) -> bool:
    """Work until nothing waits or the time is up, then rate. True if some may be left."""
    deadline = time.monotonic() + seconds
    while (found := any(map(_burst, JOBS))) and time.monotonic() < deadline:
        pass
    while (rated := update_stale_pools()) and time.monotonic() < deadline:
        pass
    return found or rated


def _burst(job: Callable[[], bool]) -> bool:
    """Quick rows are done several at a time, to look for more urgent work less often."""
    deadline = time.monotonic() + BURST_SECONDS
    found = job()
    while found and time.monotonic() < deadline and job():
        pass
    return found


def sweep() -> None:
    """Make up for a worker that died and for a message that was lost."""
    queue.requeue_lapsed()
    try:
        advance_all()
    finally:
        # All are woken for a single row, since the first may lack what its bot needs.
        wanted = MOST_WAKE_UPS if queue.due().exists() or due_trials().exists() else 1
        # Topped up and no more, or messages would pile up for as long as no worker runs.
        wake_workers(wanted - unread_wake_ups())


# With the seconds between two calls. Chores of one period share a thread, and rating a long
# history takes a while, so that has a period to itself.
CHORES: tuple[tuple[Callable[[], object], float], ...] = (
    (sweep, 2),
    (update_stale_pools, 3),
    (schedule_ladder, 2),
    (expire_old_games, 60),
    (forget_old_counts, 60),
    (clear_abandoned_practice, 60),
)

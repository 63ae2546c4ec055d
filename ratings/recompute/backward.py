"""Undoing the steps that a changed result has made wrong."""

from django.db.models import QuerySet

from ratings.models import Pool, RatingChange, Step
from ratings.recompute.drafts import clear_drafts, save_drafts

NEWEST_FIRST = ("-last_played_at", "-last_match")


def undo_steps(pool: Pool, budget: int) -> bool:
    """Undo the newest stale steps, up to about `budget` matches. True if none is left."""
    stale = pool.steps.filter(last_played_at__gte=pool.stale_from).order_by(*NEWEST_FIRST)
    sizes = list(stale.values_list("id", "size")[: budget + 1])
    chosen = []
    for step, size in sizes:
        if budget > 0:
            chosen.append(step)
            budget -= size
    finished = len(chosen) == len(sizes)
    if not chosen:
        return True
    steps = Step.objects.filter(id__in=chosen)
    if pool.steps.filter(last_played_at__lt=pool.stale_from).exists():
        _restore(pool, steps)
    elif finished:
        # With every step undone the drafts start from nothing, so a rebuild repairs damaged rows.
        clear_drafts(pool)
    RatingChange.objects.filter(step__in=chosen).delete()
    steps.only("id").delete()
    return finished


def _restore(pool: Pool, steps: QuerySet[Step]) -> None:
    drafts = {}
    rows = steps.order_by(*NEWEST_FIRST).values_list("habits_before", "drafts_before")
    for habits, before in rows:
        drafts.update({rating: draft for rating, *draft in before})
        pool.habits = habits
    save_drafts(drafts)

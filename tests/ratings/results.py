"""Results stored as the actions store them, and the ratings as plain values to compare."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from games.models import Match
from games.sheets import Sheet
from ratings.models import Pool, Rating, RatingChange
from ratings.recompute.updating import mark_pool_stale, mark_stale, update_stale_pools
from tests.factories import make_people_match, queue_bot_match


def settle():
    while update_stale_pools():
        pass


@transaction.atomic
def play(ns, ew, score=(5, 3), days_ago=0, **sheet):
    sheet = Sheet(**sheet) if sheet else Sheet(victory_points=score)
    match = make_people_match(ns, ew, sheet, timezone.now() - timedelta(days=days_ago))
    mark_stale(match)
    return match


@transaction.atomic
def play_bots(ns, ew, ns_points=250, **fields):
    won = ns_points > 227
    match = queue_bot_match(
        ns,
        ew,
        status=Match.Status.FINISHED,
        played_at=timezone.now(),
        winner="NS" if won else "EW",
        ns_victory_points=5 if won else 2,
        ew_victory_points=2 if won else 5,
        deal_count=7,
        ns_points=ns_points,
        ew_points=455 - ns_points,
        **fields,
    )
    mark_stale(match)
    return match


def stored():
    settle()
    figures = ("player", "team", "matches", "wins", "mean", "variance", "day", "unpublished")
    changes = ("match", "played_at", "won", "chance", "mean_before", "gain", "value", "deviation")
    return (
        sorted(Rating.objects.values_list(*figures), key=str),
        sorted(
            RatingChange.objects.values_list("rating__player", "rating__team", *changes), key=str
        ),
        {pool.club_id: pool.habits for pool in Pool.objects.all() if pool.habits},
    )


def rebuilt():
    """From nothing: no stored row survives to influence it."""
    clubs = [pool.club for pool in Pool.objects.all()]
    Pool.objects.all().delete()
    for club in clubs:
        mark_pool_stale(club)
    return stored()

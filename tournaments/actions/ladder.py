"""Running the ladder: its budget, its next games, and the expiry of its old ones."""

import random
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from clubs import audit
from clubs.models import Team, User
from common.errors import Invalid
from engine import new_seed
from games.bots.access import playable_versions
from games.bots.sandbox import sandbox_state
from games.models import Kind, Match, Review, RoundLog, SeatLog
from games.waking import wake_workers
from tournaments.ladder import standings
from tournaments.ladder.choosing import Rung, choose_pairings
from tournaments.models.ladder import Ladder

MOST_PAIRINGS_AT_ONCE = 8
EXPIRED_AT_ONCE = 200


@transaction.atomic
def set_budget(actor: User, matches_per_hour: int) -> Ladder:
    """0 pauses the ladder."""
    if not 0 <= matches_per_hour <= Ladder.MOST_MATCHES_PER_HOUR:
        message = _("Give a number from 0 to %(most)s.") % {"most": Ladder.MOST_MATCHES_PER_HOUR}
        raise Invalid("matches_per_hour", message)
    ladder = Ladder.locked()
    before = {"matches_per_hour": ladder.matches_per_hour}
    ladder.matches_per_hour = matches_per_hour
    ladder.save()
    audit.log(None, actor, "set_budget", ladder, before, {"matches_per_hour": matches_per_hour})
    return ladder


def schedule_ladder() -> int:
    """Queue the next duplicates, and return how many. It writes nothing while the ladder rests."""
    if not playable_versions().exclude(bot__owner=None).exists() or not _room(Ladder.current()):
        return 0
    rungs = [row.rung for row in standings.rated(standings.ladder_versions())]
    if not _choose(rungs, 1) or not sandbox_state().runs_bots:
        return 0
    with transaction.atomic():
        pairings = _choose(rungs, _room(Ladder.locked()))
        for pairing in pairings:
            one, other = (
                Team.objects.get_or_create(a_id=r.player, b_id=r.player)[0] for r in pairing
            )
            shared = {"seed": new_seed(), "queued_at": timezone.now()}
            Match.objects.bulk_create(
                Match(kind=Kind.BOTS, priority=Match.Priority.LADDER, ns=ns, ew=ew, **shared)
                for ns, ew in ((one, other), (other, one))
            )
        wake_workers(2 * len(pairings))
    return len(pairings)


def _room(ladder: Ladder) -> int:
    by_budget = (ladder.matches_per_hour - standings.matches_this_hour()) // 2
    return max(0, min(by_budget, MOST_PAIRINGS_AT_ONCE - standings.unplayed().count() // 2))


def _choose(rungs: list[Rung], most: int) -> list[tuple[Rung, Rung]]:
    sides = standings.unplayed().values_list("ns__a", "ew__a")
    return choose_pairings(rungs, {p for side in sides for p in side}, most, random.Random())


def expire_old_games() -> int:
    """Take the cards and logs from some old ladder games. Their results stay."""
    old = standings.ladder_matches().filter(
        played_at__lt=timezone.now() - timedelta(days=settings.LADDER_KEEP_DAYS)
    )
    if done_until := Ladder.current().expired_until:
        old = old.filter(played_at__gt=done_until)
    times = list(old.order_by("played_at").values_list("played_at", flat=True)[:EXPIRED_AT_ONCE])
    if not times:
        return 0
    with transaction.atomic():
        ladder = Ladder.locked()
        matches = list(old.filter(played_at__lte=times[-1]).values_list("pk", flat=True))
        RoundLog.objects.filter(match__in=matches).update(hands=None, plays=None)
        SeatLog.objects.filter(match__in=matches).delete()
        Review.objects.filter(match__in=matches).delete()
        ladder.expired_until = times[-1]
        ladder.save()
    return len(matches)

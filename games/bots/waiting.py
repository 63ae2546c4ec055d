"""Where queued work stands in line, and roughly how long it will wait."""

from dataclasses import dataclass
from math import ceil

from django.db.models import Min, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.bots import queue
from games.bots.trials import due_trials
from games.models import Match, Mode

_TURN_SECONDS = 5
_MATCHES_TIMED = 20
_SLOWEST_MATCH_SECONDS = 600


@dataclass(frozen=True)
class Wait:
    """A `place` in the workers' queue, where 1 is next, and the `seconds` until it starts."""

    place: int
    seconds: int

    def __str__(self) -> str:
        values = {"place": self.place, "time": self._time()}
        return _("Number %(place)d in the queue: it should start in about %(time)s.") % values

    def _time(self) -> str:
        if self.seconds < 60:
            count = 5 * ceil(self.seconds / 5)
            return ngettext("%(count)d second", "%(count)d seconds", count) % {"count": count}
        if self.seconds < 2 * 3600:
            count = round(self.seconds / 60)
            return ngettext("%(count)d minute", "%(count)d minutes", count) % {"count": count}
        count = round(self.seconds / 3600)
        return ngettext("%(count)d hour", "%(count)d hours", count) % {"count": count}


def waits_of_uploads() -> dict[int, Wait]:
    """The wait of each upload whose check has not begun, by version.

    Authors take turns, an upload at a time.
    """
    seen: dict[int | None, int] = {}
    line = []
    waiting = due_trials().order_by("due_at").values_list("version", "version__bot__owner")
    for arrival, (pk, author) in enumerate(waiting):
        seen[author] = seen.get(author, 0) + 1
        line.append((seen[author], arrival, pk))
    in_order = [pk for _turn, _arrival, pk in sorted(line)]
    return {pk: Wait(place, place * _TURN_SECONDS) for place, pk in enumerate(in_order, 1)}


def wait_of_matches(matches: QuerySet[Match]) -> Wait | None:
    """The wait of some matches that were queued together.

    It is None once any has begun, or if none waits. Their share has its turn within seconds, so
    they wait only for what it queued before them.
    """
    if matches.filter(attempts__gt=0).exists():
        return None
    first = matches.filter(status=Match.Status.PENDING).order_by("id").first()
    if first is None:
        return None
    ahead = queue.waiting().filter(share=first.share, id__lt=first.pk)
    count = ahead.count()
    if not count:
        return Wait(1, _TURN_SECONDS)
    batches = ahead.values("queued_at").distinct().count()
    return Wait(batches + 1, _TURN_SECONDS + round(count * _seconds_a_match(first, ahead)))


def _seconds_a_match(like: Match, ahead: QuerySet[Match]) -> float:
    """The share's pace over its latest matches, or since its waiting ones were queued."""
    now = timezone.now()
    since = ahead.aggregate(since=Min("queued_at"))["since"] or now
    done = Match.objects.filter(
        status=Match.Status.FINISHED, mode=Mode.AUTOMATIC, share=like.share, priority=like.priority
    )
    latest = done.order_by("-id").values_list("played_at", flat=True)[: _MATCHES_TIMED + 1]
    times = sorted(at for at in latest if at and at > since)
    if len(times) > _MATCHES_TIMED:
        since = times.pop(0)
    return min((now - since).total_seconds() / max(1, len(times)), _SLOWEST_MATCH_SECONDS)

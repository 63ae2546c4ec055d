"""When a repeat comes next, the evenings that exist already, and a club's regulars."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from django.db.models import Q
from django.utils import timezone
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubs.models import Player
from games.models import MatchKind
from tournaments.models import Entry, Repeat, Tournament

TOURNAMENTS_COUNTED = 20
MOST_REGULARS = 200
DAY = timedelta(days=1)

MONTHLY = {
    1: gettext_lazy("It repeats on the first %(weekday)s of each month, at %(time)s."),
    2: gettext_lazy("It repeats on the second %(weekday)s of each month, at %(time)s."),
    3: gettext_lazy("It repeats on the third %(weekday)s of each month, at %(time)s."),
    4: gettext_lazy("It repeats on the fourth %(weekday)s of each month, at %(time)s."),
    Repeat.LAST: gettext_lazy("It repeats on the last %(weekday)s of each month, at %(time)s."),
}


def repeat_of(tournament: Tournament) -> Repeat | None:
    rows = Repeat.objects.select_related("tournament__club")
    return rows.filter(tournament=tournament).first()


def rule_in_words(repeat: Repeat) -> str:
    weekly = _("It repeats every %(weekday)s, at %(time)s.")
    sentence = weekly if repeat.every == Repeat.Every.WEEK else str(MONTHLY[repeat.week])
    return sentence % {"weekday": WEEKDAYS[repeat.weekday], "time": f"{repeat.time:%H:%M}"}


def local_start(tournament: Tournament) -> datetime | None:
    start = tournament.starts_at
    return start.astimezone(tournament.club.zone) if start else None


def is_moved(repeat: Repeat) -> bool:
    """Whether its tournament starts at another time than the rule gave it."""
    start = local_start(repeat.tournament)
    return start is not None and start != _start_on(repeat.stands_for, repeat)


def next_start(repeat: Repeat) -> datetime | None:
    """The rule's first time to come after its tournament. None if that has lost its date."""
    if (start := local_start(repeat.tournament)) is None:
        return None
    # An evening that was brought forward has used up one day of the rule, and no more.
    used = max(start.date(), min(repeat.stands_for, repeat.first_day_from(start.date())))
    day = repeat.first_day_from(used + DAY)
    while _start_on(day, repeat) <= timezone.now():
        day = repeat.first_day_from(day + DAY)
    return _start_on(day, repeat)


def _start_on(day: date, repeat: Repeat) -> datetime:
    return existing(datetime.combine(day, repeat.time, repeat.tournament.club.zone))


def existing(local: datetime) -> datetime:
    """The same local time, or an hour later if the clocks skip it that night."""
    return local.astimezone(UTC).astimezone(local.tzinfo)


def usual_copy_start(tournament: Tournament) -> datetime | None:
    """The start that is offered for a copy: by its repeat's rule, or else by whole weeks."""
    if (start := local_start(tournament)) is None:
        return None
    if made := made_by_repeat(tournament):
        return made.starts_at
    weekly = Repeat(tournament=tournament, every=Repeat.Every.WEEK)
    weekly.take_rule_from(start)
    return next_start(repeat_of(tournament) or weekly)


def made_by_repeat(tournament: Tournament) -> Tournament | None:
    """The evening to come that a repeat has made from this one, or from a later one of its name."""
    same_series = Q(repeat__previous=tournament) | Q(repeat__isnull=False, name=tournament.name)
    coming = tournament.club.tournaments.filter(same_series, starts_at__gt=timezone.now())
    return coming.exclude(pk=tournament.pk).order_by("starts_at").first()


def twin_of(tournament: Tournament, name: str, start: datetime) -> Tournament | None:
    """The evening that a copy with this name and start would double, even if it was moved since."""
    local = start.astimezone(tournament.club.zone)
    moved_from = Q(repeat__stands_for=local.date(), repeat__time=local.time())
    same_time = Q(starts_at=start) | (moved_from & ~Q(pk=tournament.pk))
    same_name = Q(name=name)
    if name == tournament.name:
        same_name |= Q(repeat__previous=tournament)
    return tournament.club.tournaments.filter(same_time, same_name, kind=tournament.kind).first()


@dataclass(frozen=True)
class Regular:
    players: tuple[Player, ...]
    name: str
    times: int

    @property
    def key(self) -> str:
        """What its box on the page sends back."""
        return "-".join(str(player.pk) for player in self.players)


def regulars_for(tournament: Tournament) -> list[Regular]:
    """Those of the club's last tournaments who could enter this one, most frequent first."""
    if tournament.for_bots:
        return []
    others = tournament.club.tournaments.filter(kind=MatchKind.PEOPLE).exclude(pk=tournament.pk)
    latest = list(others.order_by("-pk").values_list("pk", flat=True)[:TOURNAMENTS_COUNTED])
    times: Counter[tuple[int, ...]] = Counter()
    names: dict[tuple[int, ...], str] = {}
    past = Entry.objects.filter(tournament__in=latest).order_by("pk")
    for name, *ids in past.values_list("name", "player", "team__a", "team__b"):
        players = tuple(pk for pk in ids if pk)
        if tournament.rules.players_enter_alone:
            times.update((pk,) for pk in players)
        elif len(players) == 2:
            times[players] += 1
            names[players] = name
    entered = tournament.entries.values_list("player", "team__a", "team__b")
    taken = {pk for ids in entered for pk in ids}
    free = [(ids, count) for ids, count in times.most_common() if taken.isdisjoint(ids)]
    free = free[:MOST_REGULARS]
    known = Player.objects.filter(anonymised=False).in_bulk([pk for ids, _ in free for pk in ids])
    return [
        Regular(tuple(known[pk] for pk in ids), names.get(ids, ""), count)
        for ids, count in free
        if all(pk in known for pk in ids)
    ]

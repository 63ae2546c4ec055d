"""The dates of a copy. They keep the hour on the club's clock, across a clock change too."""

import calendar
from datetime import UTC, datetime, timedelta

from django.utils import timezone

from tournaments.models import Repeat, Tournament

WEEK = timedelta(weeks=1)


def next_start(start: datetime, every: str) -> datetime:
    """The first time to come that follows the local time `start` by whole weeks or months.

    A month later means the same weekday in the same week, such as the second Friday. A fifth
    weekday becomes the last one of the next month.
    """
    following = start
    while True:
        following = following + WEEK if every == Repeat.Every.WEEK else _month_on(following, start)
        if following > timezone.now():
            return _existing(following)


def moved_like(
    moment: datetime | None, tournament: Tournament, starts_at: datetime | None
) -> datetime | None:
    """The moment that is as long before `starts_at` as `moment` is before the tournament."""
    if moment is None or tournament.starts_at is None or starts_at is None:
        return None
    zone = tournament.club.zone
    # Times in one zone subtract and add as the clock reads.
    lead = tournament.starts_at.astimezone(zone) - moment.astimezone(zone)
    return _existing(starts_at.astimezone(zone) - lead)


def _month_on(moment: datetime, pattern: datetime) -> datetime:
    year, month = moment.year + moment.month // 12, moment.month % 12 + 1
    weeks = calendar.monthcalendar(year, month)
    days = [week[pattern.weekday()] for week in weeks if week[pattern.weekday()]]
    nth = min((pattern.day - 1) // 7, len(days) - 1)
    return moment.replace(year=year, month=month, day=days[nth])


def _existing(local: datetime) -> datetime:
    """The same local time, or an hour later if the clocks skip it that night."""
    return local.astimezone(UTC).astimezone(local.tzinfo)

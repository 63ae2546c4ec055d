"""Copying a tournament, once or every week or month."""

import calendar
import logging
from datetime import UTC, datetime, timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from clubs.models import User
from common.bulk import update_rows
from common.errors import Conflict, Invalid, Refusal, check_choice
from games.models import BotVersion
from tournaments.entries.actions import Details, NewEntry, add_entries, enter_bots
from tournaments.lock import changing, log, reread
from tournaments.models import Entry, Repeat, Tournament
from tournaments.options import options_of
from tournaments.setup.actions import create_tournament

WEEK = timedelta(weeks=1)
# A tournament that is never finished counts as over this long after its start.
OVER_AFTER = timedelta(days=1)
# A repeat stops by itself once this many in a row have gone unplayed.
MOST_UNPLAYED = 3

logger = logging.getLogger(__name__)


@transaction.atomic
def copy_tournament(
    actor: User | None,
    tournament: Tournament,
    name: str,
    starts_at: datetime | None = None,
    entries: bool = False,
) -> Tournament:
    """Make a new tournament with the same settings and seasons, and if wanted the same entries.

    It has a seed and private links of its own. Nobody in it has paid or checked in.
    """
    reread(tournament, lock=True)
    options = options_of(tournament)
    closes_at = _moved_like(tournament.entries_close_at, tournament, starts_at)
    options |= {"name": name, "starts_at": starts_at, "entries_close_at": closes_at}
    try:
        copy = create_tournament(actor, tournament.club, **options)
    except Invalid as refusal:
        # The closing time follows from the start, which is what the organiser gave.
        refusal.field = refusal.field.replace("entries_close_at", "starts_at")
        raise
    copy.prizes = tournament.prizes
    copy.save()
    copy.seasons.set(tournament.seasons.all())
    if entries:
        staying = tournament.rules.entries_to_copy(tournament).with_players()
        _copy_entries(actor, list(staying.order_by("waiting", "pk")), copy)
    log(actor, copy, "copy_tournament", tournaments=[tournament.pk])
    return copy


def _copy_entries(actor: User | None, entries: list[Entry], copy: Tournament) -> None:
    if copy.for_bots:
        assert actor
        for entry in entries:
            versions = [BotVersion.objects.get(player=player) for player in entry.players]
            enter_bots(actor, copy, versions, entry.name)
        return
    entries = [e for e in entries if not any(player.anonymised for player in e.players)]
    if not entries:
        return
    new = [
        NewEntry(e.players, e.name if e.team else "", details=Details(e.affiliation, e.contact))
        for e in entries
    ]
    made = add_entries(actor, copy, new)
    kept = ["pinned_table", "language", "takes_reminders"]
    if copy.seeding == Tournament.Seeding.HAND:
        kept.append("seeding")
    for old, entry in zip(entries, made, strict=True):
        for field in kept:
            setattr(entry, field, getattr(old, field))
    update_rows(made, kept)


def set_repeat(actor: User, tournament: Tournament, every: str, entries: bool = False) -> None:
    """Have a tournament copied each time that it is over. An empty `every` stops that."""
    check_choice("every", every, ["", *Repeat.Every.values])
    with changing(tournament):
        if not every:
            if Repeat.objects.filter(tournament=tournament).delete()[0]:
                log(actor, tournament, "stop_repeat")
            return
        if tournament.starts_at is None:
            raise Conflict(_("Give the tournament a date first, in its settings."))
        if tournament.for_bots or not tournament.rules.evening(tournament):
            raise Conflict(_("Only an evening for people can repeat. Copy this one instead."))
        defaults = {"every": every, "keeps_entries": entries, "unplayed": 0}
        Repeat.objects.update_or_create(tournament=tournament, defaults=defaults)
        log(actor, tournament, "set_repeat")


def make_due_repeats() -> None:
    """Make the next copy of each repeating tournament that is over."""
    is_over = Q(tournament__status=Tournament.Status.FINISHED) | Q(
        tournament__starts_at__lt=timezone.now() - OVER_AFTER
    )
    for repeat in Repeat.objects.filter(is_over).select_related("tournament__club"):
        try:
            _pass_on(repeat.tournament)
        except Refusal as refusal:
            logger.warning("Tournament %s was not repeated: %s", repeat.tournament_id, refusal)


def _pass_on(tournament: Tournament) -> None:
    with changing(tournament):
        # Another process may have passed it on while this one waited for the lock.
        repeat = Repeat.objects.filter(tournament=tournament).first()
        if repeat is None:
            return
        repeat.unplayed = repeat.unplayed + 1 if tournament.is_open else 0
        if tournament.starts_at is None or repeat.unplayed >= MOST_UNPLAYED:
            repeat.delete()
            log(None, tournament, "stop_repeat")
            return
        start = next_start(tournament.starts_at.astimezone(tournament.club.zone), repeat.every)
        # An organiser who could not wait has made the next one by hand.
        following = tournament.club.tournaments.filter(
            name=tournament.name, starts_at=start, kind=tournament.kind
        ).first()
        if following and Repeat.objects.filter(tournament=following).exists():
            repeat.delete()
            return
        repeat.tournament = following or copy_tournament(
            None, tournament, tournament.name, start, repeat.keeps_entries
        )
        repeat.save()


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


def _moved_like(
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

"""Calendar feeds of a tournament, of one of its teams, and of a club.

Every time is in UTC, which every calendar reads right on either side of a clock change.
"""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

import icalendar
from django.contrib.auth.models import AnonymousUser
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.views.decorators.http import require_safe

from clubs.models import Club
from clubs.privacy import names_for
from common.addresses import absolute_url
from tournaments.access import find_tournament
from tournaments.league.fixtures import Fixture, fixtures_of, read_fixtures
from tournaments.models import Leg, Tournament

MATCH_LENGTH = timedelta(hours=2)
EVENING_LENGTH = timedelta(hours=3)
# How far back a club's feed goes, and the most events of each kind in it.
CLUB_HISTORY = timedelta(days=365)
MOST_EVENTS = 2500


@require_safe
def tournament_calendar(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = find_tournament(pk)
    fixtures = _dated(Q(pairing__round__tournament=tournament))
    return _feed(tournament.name, _match_events(request, tournament.club, fixtures))


@require_safe
def team_calendar(request: HttpRequest, pk: int, entry: int) -> HttpResponse:
    tournament = find_tournament(pk)
    team = get_object_or_404(tournament.entries.with_players(), pk=entry)
    title = f"{team.label(names_for(AnonymousUser(), tournament.club))} · {tournament.name}"
    return _feed(title, _match_events(request, tournament.club, fixtures_of(tournament, team)))


@require_safe
def club_calendar(request: HttpRequest, pk: int) -> HttpResponse:
    club, since = get_object_or_404(Club, pk=pk), timezone.now() - CLUB_HISTORY
    tournaments = club.tournaments.filter(starts_at__gte=since).order_by("-starts_at")
    evenings = [
        _evening_event(request, tournament)
        for tournament in tournaments[:MOST_EVENTS]
        if tournament.rules.evening(tournament)
    ]
    recent = Q(pairing__round__ends_on__gte=since.date()) | Q(
        match__appointment__scheduled_at__gte=since
    )
    fixtures = _dated(Q(pairing__round__tournament__club=club) & recent)
    return _feed(club.name, evenings + _match_events(request, club, fixtures))


def _dated(which: Q) -> list[Fixture]:
    has_date = Q(pairing__round__starts_on__isnull=False) | Q(match__appointment__isnull=False)
    latest = Leg.objects.filter(which, has_date).order_by("-pk").values_list("pk", flat=True)
    return read_fixtures(Leg.objects.filter(pk__in=list(latest[:MOST_EVENTS])))


def _match_events(
    request: HttpRequest, club: Club, fixtures: Iterable[Fixture]
) -> list[icalendar.Event]:
    # A calendar program fetches the feed without logging in, and may pass it on.
    names = names_for(AnonymousUser(), club)
    events = []
    for fixture in fixtures:
        match, tournament = fixture.match, fixture.tournament
        is_off = match.forfeit or (tournament.is_finished and not match.is_finished)
        if fixture.starts_at and not is_off:
            uid = f"match-{match.pk}"
            event = _event(tournament, uid, fixture.starts_at, MATCH_LENGTH, fixture.venue)
            event.add("summary", fixture.title(names))
            event.add("description", f"{tournament.name}\n{fixture.result_words(names)}".strip())
            event.add("sequence", fixture.appointment.changes)
            event.add("url", absolute_url(request, match.get_absolute_url()))
            events.append(event)
    return events


def _evening_event(request: HttpRequest, tournament: Tournament) -> icalendar.Event:
    assert tournament.starts_at
    uid = f"tournament-{tournament.pk}"
    event = _event(tournament, uid, tournament.starts_at, EVENING_LENGTH, tournament.venue)
    event.add("summary", tournament.name)
    event.add("url", absolute_url(request, tournament.get_absolute_url()))
    return event


def _event(
    tournament: Tournament, uid: str, start: datetime, length: timedelta, venue: str
) -> icalendar.Event:
    event, start = icalendar.Event(), start.astimezone(UTC)
    # The hash tells this site's events from another's, whatever address it is reached by.
    event.add("uid", f"{uid}-{tournament.seed_hash[:16]}@sixtyfive")
    event.add("dtstamp", tournament.changed_at.astimezone(UTC))
    event.add("dtstart", start)
    event.add("dtend", start + length)
    if venue:
        event.add("location", venue)
    return event


def _feed(title: str, events: Iterable[icalendar.Event]) -> HttpResponse:
    calendar = icalendar.Calendar()
    calendar.add("prodid", "-//sixtyfive//EN")
    calendar.add("version", "2.0")
    calendar.add("x-wr-calname", title)
    for event in events:
        calendar.add_component(event)
    return HttpResponse(calendar.to_ical(), "text/calendar; charset=utf-8")

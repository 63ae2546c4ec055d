"""A page for each player and each team, with their matches grouped by event, and head to head."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, date
from itertools import groupby
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from club_year.people.meetings import HeadToHead, after_merges, find_subject
from clubs.access import can_organise
from clubs.models import Player, Team
from common.listing import page_of
from common.prepared import first_or_404, prepared
from games.models import Match
from games.scoring.wording import Result
from ratings.rankings.career import RECENT_MATCHES, Career, Outing
from tournaments.models import Leg
from tournaments.placings import Placing, placings_of

# A win with less of a chance than this is marked as an upset.
UPSET = 0.3
PAGE_SIZE = 25
RECORDS_LISTED = 30


@dataclass(frozen=True)
class Line:
    outing: Outing
    score: str
    note: str
    is_upset: bool


@dataclass(frozen=True)
class Event:
    """A tournament, or else a day. Its totals also count its matches on other pages."""

    tournament: int | None
    name: str
    day: date
    lines: list[Line]
    wins: int
    losses: int
    gain: int
    draws: int
    placing: Placing | None


@prepared
def _players(pk: int) -> QuerySet[Player]:
    return Player.objects.select_related("club", "bot_version").filter(pk=pk)


@prepared
def _teams(pk: int) -> QuerySet[Team]:
    return Team.objects.select_related("a__club", "b").filter(pk=pk)


@prepared
def _tournaments_of(matches: list[int]) -> QuerySet[Leg, tuple[int, int, str]]:
    columns = "match", "pairing__round__tournament", "pairing__round__tournament__name"
    return Leg.objects.filter(match__in=matches).order_by().values_list(*columns)


@prepared
def _matches(ids: list[int]) -> QuerySet[Match]:
    return Match.objects.filter(pk__in=ids).order_by()


@require_safe
def player_page(request: HttpRequest, pk: int) -> HttpResponse:
    player = first_or_404(_players(pk))
    if player.merged_into_id:
        return redirect("player", player.merged_into_id)
    return _page(request, Career(request.user, player))


@require_safe
def team_page(request: HttpRequest, pk: int) -> HttpResponse:
    team = after_merges(first_or_404(_teams(pk)))
    if team.pk != pk:
        return redirect("team", team.pk)
    return _page(request, Career(request.user, team))


def _frame(career: Career) -> dict[str, Any]:
    club = career.club
    return {
        "career": career,
        "row": career.row,
        "club": club,
        "zone": club.zone if club else "UTC",
        "is_team": career.ranking.teams,
        "subject": "team" if career.ranking.teams else "player",
        "noindex": club and not club.indexable,
    }


def _page(request: HttpRequest, career: Career) -> HttpResponse:
    club, row = career.club, career.row
    # A short career is read once, for the page's matches and for its records.
    outings: Any = career.outings if row.matches > RECENT_MATCHES else career.recent
    page = page_of(request, outings, PAGE_SIZE)
    placings = placings_of(career.subject)
    context = _frame(career) | {
        "page_obj": page,
        "events": _by_event(career, list(page.object_list), placings),
        "form": career.form,
        "placings": placings,
        "titles": [one for one in placings if one.rank == 1],
        "partners": career.partners[:RECORDS_LISTED],
        "opponents": career.opponents[:RECORDS_LISTED],
        "recent": RECENT_MATCHES if row.matches > RECENT_MATCHES else None,
        "organises": club and can_organise(request.user, club),
    }
    return render(request, "club_year/people/career.html", context)


def _by_event(career: Career, shown: list[Outing], placings: list[Placing]) -> list[Event]:
    """Group `shown`, one page of a career's matches with the newest first, by event."""
    known = {outing.match: outing for outing in (*career.recent, *shown)}
    tournaments = {match: (pk, name) for match, pk, name in _tournaments_of(list(known))}
    matches = {match.pk: match for match in _matches([outing.match for outing in shown])}

    def day_of(outing: Outing) -> date:
        return outing.played_at.astimezone(career.club.zone if career.club else UTC).date()

    def event_of(outing: Outing) -> object:
        return tournaments.get(outing.match) or day_of(outing)

    whole = defaultdict(list)
    for outing in known.values():
        whole[event_of(outing)].append(outing)
    events = []
    for event, group in groupby((one for one in shown if one.match in matches), event_of):
        lines = [_line(outing, matches[outing.match]) for outing in group]
        latest, outings = lines[0].outing, whole[event]
        pk, name = tournaments.get(latest.match, (None, ""))
        wins, gain = sum(one.won for one in outings), sum(one.shown_gain for one in outings)
        draws = sum(one.drawn for one in outings)
        losses = len(outings) - wins - draws
        placing = next((one for one in placings if one.tournament.pk == pk), None)
        events.append(Event(pk, name, day_of(latest), lines, wins, losses, gain, draws, placing))
    return events


def _line(outing: Outing, match: Match) -> Line:
    result = Result.of_match(match)
    score = result.score("NS" if outing.ours.team == match.ns_id else "EW")
    return Line(outing, score, result.note, outing.won and outing.chance < UPSET)


@require_safe
def choose_rival(request: HttpRequest, pk: int, teams: bool = False) -> HttpResponse:
    """Lists the others in a ranking, each with a link to the two head to head."""
    career = Career(request.user, find_subject(pk, teams))
    lines: Any = career.ranking.search(request.GET.get("q", ""))
    page = page_of(request, lines)
    rivals = [
        row
        for row in career.ranking.rows(list(page))
        if set(row.players) != set(career.row.players)
    ]
    context = _frame(career) | {"page_obj": page, "rivals": rivals}
    return render(request, "club_year/people/rivals.html", context)


@require_safe
def versus_page(request: HttpRequest, pk: int, other: int, teams: bool = False) -> HttpResponse:
    one, two = (Career(request.user, find_subject(each, teams)) for each in (pk, other))
    record = HeadToHead(request.user, one.subject, two.subject)
    page = page_of(request, record.matches, PAGE_SIZE)
    context = _frame(one) | {
        "rival": two.row,
        "record": record,
        "page_obj": page,
        "meetings": [record.meeting(match) for match in page],
        "noindex": True,
    }
    return render(request, "club_year/people/versus.html", context)

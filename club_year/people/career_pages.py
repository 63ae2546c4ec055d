"""A page for each player and each team, with their matches grouped by event."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, date
from itertools import groupby
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_safe

from clubs.access import can_organise
from clubs.models import Player, Team
from common.listing import page_of
from games.models import Match
from games.scoring.wording import Result
from ratings.algorithms.strength import PROVISIONAL_DEVIATION
from ratings.rankings.career import RECENT_MATCHES, Career, Outing
from tournaments.models import Leg

# Between these chances, neither side is called the favourite.
EVEN = 0.42, 0.58
PAGE_SIZE = 25
RECORDS_LISTED = 30


@dataclass(frozen=True)
class Line:
    outing: Outing
    score: str
    note: str
    reasons: list[str]


@dataclass(frozen=True)
class Event:
    """A tournament, or else a day. Its totals also count its matches on other pages."""

    tournament: int | None
    name: str
    day: date
    lines: list[Line]
    wins: int
    losses: int
    gain: float
    draws: int


@require_safe
def player_page(request: HttpRequest, pk: int) -> HttpResponse:
    player = get_object_or_404(Player.objects.select_related("club", "bot_version"), pk=pk)
    if player.merged_into_id:
        return redirect("player", player.merged_into_id)
    return _page(request, Career(request.user, player))


@require_safe
def team_page(request: HttpRequest, pk: int) -> HttpResponse:
    team = get_object_or_404(Team.objects.select_related("a__club", "b"), pk=pk)
    return _page(request, Career(request.user, team))


def _page(request: HttpRequest, career: Career) -> HttpResponse:
    club, row = career.club, career.row
    outings: Any = career.outings
    page = page_of(request, outings, PAGE_SIZE)
    context = {
        "career": career,
        "row": row,
        "club": club,
        "zone": club.zone if club else "UTC",
        "is_team": career.ranking.teams,
        "subject": "team" if career.ranking.teams else "player",
        "page_obj": page,
        "events": _by_event(career, list(page.object_list)),
        "partners": career.partners[:RECORDS_LISTED],
        "opponents": career.opponents[:RECORDS_LISTED],
        "recent": RECENT_MATCHES if row.matches > RECENT_MATCHES else None,
        "organises": club and can_organise(request.user, club),
        "noindex": club and not club.indexable,
    }
    return render(request, "club_year/people/career.html", context)


def _by_event(career: Career, shown: list[Outing]) -> list[Event]:
    """Group `shown`, one page of a career's matches with the newest first, by event."""
    known = {outing.match: outing for outing in (*career.recent, *shown)}
    legs = Leg.objects.filter(match__in=known)
    columns = "match", "pairing__round__tournament", "pairing__round__tournament__name"
    tournaments = {match: (pk, name) for match, pk, name in legs.values_list(*columns)}
    matches = Match.objects.in_bulk([outing.match for outing in shown])

    def day_of(outing: Outing) -> date:
        return outing.played_at.astimezone(career.club.zone if career.club else UTC).date()

    def event_of(outing: Outing) -> object:
        return tournaments.get(outing.match) or day_of(outing)

    whole = defaultdict(list)
    for outing in known.values():
        whole[event_of(outing)].append(outing)
    events = []
    for event, group in groupby((one for one in shown if one.match in matches), event_of):
        lines = [_line(outing, matches[outing.match], career) for outing in group]
        latest, outings = lines[0].outing, whole[event]
        pk, name = tournaments.get(latest.match, (None, ""))
        wins, gain = sum(one.won for one in outings), sum(one.gain for one in outings)
        draws = sum(one.drawn for one in outings)
        losses = len(outings) - wins - draws
        events.append(Event(pk, name, day_of(latest), lines, wins, losses, gain, draws))
    return events


def _line(outing: Outing, match: Match, career: Career) -> Line:
    result = Result.of_match(match)
    score = result.score("NS" if outing.ours.team == match.ns_id else "EW")
    # Bots are rated all at once, so no one match has reasons of its own.
    return Line(outing, score, result.note, _reasons(outing, result) if career.club else [])


def _reasons(outing: Outing, result: Result) -> list[str]:
    """The three things that size a gain: the surprise, the margin, and how sure the rating was."""
    if outing.drawn:
        return [_("A draw moves the two sides’ ratings towards each other.")]
    if outing.chance < EVEN[0]:
        odds = _("An upset counts for more.") if outing.won else _("An expected loss costs less.")
    elif outing.chance > EVEN[1]:
        odds = _("An expected win gains less.") if outing.won else _("An upset counts for more.")
    else:
        odds = _("The sides were evenly matched.")
    if any(result.points):
        margin = abs(result.points[0] - result.points[1])
        text = ngettext("Margin: %(margin)d point.", "Margin: %(margin)d points.", margin)
    else:
        margin = abs(result.victory_points[0] - result.victory_points[1])
        text = ngettext(
            "Margin: %(margin)d victory point.", "Margin: %(margin)d victory points.", margin
        )
    reasons = [odds, text % {"margin": margin}]
    if outing.deviation > PROVISIONAL_DEVIATION:
        reasons.append(_("An unsettled rating moves faster."))
    return reasons

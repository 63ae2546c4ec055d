"""One match: a people's score sheet, or a bot match's deals with their replay and review."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.module_loading import import_string
from django.utils.translation import gettext_lazy as _
from django.views.decorators.csrf import csrf_exempt

from clubs.access import Viewer, can_organise
from clubs.privacy import Names, names_for
from clubs.throttling import requester_of
from common.errors import Conflict
from common.forms import refusal_as_message
from engine import victory_points_for
from games.bots.access import visible_matches
from games.models import Match, MatchKind, Mode, Table
from games.online.withheld import show_as_unplayed
from games.records import record_of
from games.replay.actions import request_review
from games.replay.display import replay_context, review_context
from games.scoring.wording import Result
from tournaments.access import has_to_wait, own_entry_in
from tournaments.frame import explains_gone
from tournaments.models import Leg

FAULTS = {
    "timeout": _("It did not answer in time."),
    "illegal_card": _("It played a card that the rules do not allow."),
    "bad_reply": _("Its reply could not be read."),
    "crash": _("It crashed."),
    "memory": _("It used too much memory."),
}
ABSENCES = {
    "disabled": _("An admin has disabled a bot of that side. The match is not rated."),
    "discarded": _("The files of a bot of that side have been deleted. The match is not rated."),
}


@explains_gone("tournaments/gone/match.html")
def match_page(request: HttpRequest, pk: int) -> HttpResponse:
    reader = request.user.pk
    matches = visible_matches(request.user).select_related(
        "club", "ns__a", "ns__b", "ew__a", "ew__b"
    )
    match = get_object_or_404(matches, pk=pk)
    withheld = has_to_wait(request, [match])
    if withheld:
        show_as_unplayed(match)
    leg = Leg.objects.select_related("pairing__round__tournament").filter(match=match).first()
    names = names_for(request.user, match.club)
    lineups = {"NS": names.team(match.ns), "EW": names.team(match.ew)}
    sides = lineups | (_team_names(leg, names) if leg else {})
    result = Result.of_match(match) if match.is_finished else None
    context: dict[str, Any] = {
        "match": match,
        "leg": leg,
        "other_legs": leg.pairing.legs.order_by("number") if leg else [],
        "status": match.get_status_display(),
        "sides": sides,
        "result": result,
        "is_withheld": withheld,
        "result_words": result.sentence(sides["NS"], sides["EW"]) if result else "",
        "lineups": lineups,
        "fault": FAULTS.get(match.forfeit_reason) if match.shows_cards_to(reader) else None,
        "absence": ABSENCES.get(match.forfeit_reason),
        "noindex": bool(match.club and not match.club.indexable),
    }
    # The score of a deal tells something of cards that other tables may still be playing.
    hides_deals = withheld or (leg and leg.card_set and not match.is_public)
    if match.takes_sheets and not hides_deals:
        context["sheet"] = _sheet_rows(match)
    if leg:
        tournament = leg.pairing.round.tournament
        context["status"] = tournament.status_of_match(match.status)
        if not (withheld or tournament.is_copy):
            context["can_score"] = _can_score(request.user, match)
    if match.mode == Mode.ONLINE:
        context["cleared_tables"] = match.cleared_tables.order_by("created_at")
        if reader and not match.is_finished:
            context["own_table"] = Table.objects.filter(match=match, seats__user=reader).first()
    if match.site_deals and match.is_finished:
        try:
            context |= replay_context(match, record_of(match, reader, names), reader, names)
        except Conflict as refusal:
            context["no_replay"] = refusal
    if match.kind == MatchKind.PEOPLE and leg is None:
        page: HttpResponse = import_string(settings.FRIENDLY_PAGE)(request, match, names, context)
        return page
    return render(request, "tournaments/display/match.html", context)


def _can_score(viewer: Viewer, match: Match) -> bool:
    """Whether the viewer can enter or report this match's result."""
    if not (match.takes_sheets and match.club):
        return False
    plays_it = not match.is_finished and own_entry_in(match, viewer)
    return bool(plays_it) or can_organise(viewer, match.club)


def _team_names(leg: Leg, names: Names) -> dict[str, str]:
    """The entries' own names, by side. One that has none is called after those who played."""
    places = leg.pairing.places.select_related("entry__team__a", "entry__team__b")
    return {
        "NS" if (place.side == "NS") != leg.swapped else "EW": place.entry.label(names)
        for place in places.exclude(entry__team=None)
        if place.entry.own_name(names)
    }


def _sheet_rows(match: Match) -> list[dict[str, int]]:
    rows, ns, ew = [], 0, 0
    for log in match.logs.all():
        if points := log.points:
            worth = int if match.fixed_deals else victory_points_for
            ns, ew = ns + worth(points["NS"]), ew + worth(points["EW"])
            rows.append({**points, "ns_total": ns, "ew_total": ew})
    return rows


# Anyone may ask, as through the API, and asking twice makes one review.
@csrf_exempt
def review_page(request: HttpRequest, pk: int) -> HttpResponse:
    """Ask for a match's review on a POST. A GET gives its section, for the match page to poll."""
    match, reader = get_object_or_404(visible_matches(request.user), pk=pk), request.user.pk
    if request.method == "POST":
        with refusal_as_message(request):
            request_review(requester_of(request), match, reader)
            return redirect(f"{match.get_absolute_url()}#review")
    elif "X-Live" in request.headers:
        review = review_context(match, reader, names_for(request.user, match.club))
        return render(request, "games/replay/review.html", {"match": match, **review})
    return redirect(match)

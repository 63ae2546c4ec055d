"""An entry's private link: its table, its rank, and its side of the result."""

import hashlib

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseNotModified
from django.shortcuts import redirect, render
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from clubs.audit import subject_of
from clubs.models import AuditEvent
from clubs.privacy import names_for
from clubs.throttling import actor_of
from common.addresses import absolute_url
from common.forms import posted, refusal_as_message, refusal_on_form
from games.models import Match
from tournaments.caching import shared_history
from tournaments.display.standings import own_place
from tournaments.features import extend_form
from tournaments.frame import private_page, remember, remembered_entries, show
from tournaments.history.loading import History
from tournaments.models import Entry, Leg
from tournaments.results.actions import confirm_report, report_result
from tournaments.results.forms import forget_sheet, keep_sheet, resume_sheet, sheet_form
from tournaments.results.queries import own_rounds, seen_sheet, table_at


@private_page
def link_page(request: HttpRequest, entry: Entry) -> HttpResponse:
    tournament = entry.tournament
    names = names_for(request.user, tournament.club)
    stamp = f"{tournament.version} {get_language()} {names.display}"
    etag = f'W/"{hashlib.blake2s(stamp.encode(), digest_size=10).hexdigest()}"'
    is_poll = "X-Live" in request.headers
    if is_poll and request.headers.get("If-None-Match") == etag:
        return HttpResponseNotModified(headers={"ETag": etag})
    history = shared_history(tournament.pk)
    undone = history.once(_round_just_undone)
    if entry.pk not in history.entries and entry.pk not in history.waiting:
        raise Http404
    rounds = own_rounds(history, entry, names)
    response = show(
        request,
        "tournaments/display/team/entry_link.html",
        tournament,
        entry=entry,
        names=names,
        place=own_place(history, entry.pk),
        undone=undone,
        rounds=rounds,
        current=[one for one in rounds if one.is_current],
        earlier=[one for one in rounds if not one.is_current],
    )
    if is_poll:
        response["ETag"] = etag
    else:
        remember(response, [entry, *remembered_entries(request)])
    return response


def _round_just_undone(history: History) -> int:
    """The number of a round that was undone and has not been paired again, or 0."""
    events = AuditEvent.objects.filter(subject=subject_of(history.tournament))
    last = events.filter(verb__in=["pair_next_round", "undo_round"]).order_by("pk").last()
    return int((last.after or {})["round"]) if last and last.verb == "undo_round" else 0


@private_page
def report_page(request: HttpRequest, entry: Entry, match: int) -> HttpResponse:
    if (leg := _open_leg(request, entry, match)) is None:
        return redirect(entry.private_path)
    table = table_at(leg, names_for(request.user, entry.tournament.club))
    side = leg.pairing.places.get(entry=entry).side
    # With no report of its own, a side that disputes the other's starts from that one.
    start = table.sheets.get(side) or next(iter(table.sheets.values()), None)
    form = sheet_form(posted(request), table, leg.match, start)
    extend_form("sheet", form, entry.tournament)
    resume_sheet(request, form)
    if form.is_valid() and "add_up" not in request.POST:
        with refusal_on_form(form):
            played_at = form.cleaned_data.get("played_at")
            report_result(actor_of(request), leg.match, entry, form.sheet(), played_at)
            return forget_sheet(request, redirect(entry.private_path))
    context = {"entry": entry, "form": form, "table": table, "side": side}
    page = show(request, "tournaments/display/team/entry_report.html", entry.tournament, **context)
    return keep_sheet(request, page)


@require_POST
@private_page
def confirm_page(request: HttpRequest, entry: Entry, match: int) -> HttpResponse:
    if leg := _open_leg(request, entry, match):
        table = table_at(leg, names_for(request.user, entry.tournament.club))
        seen = seen_sheet(table, request.POST.get("seen", ""))
        with refusal_as_message(request):
            confirm_report(actor_of(request), leg.match, entry, seen)
    return redirect(entry.private_path)


def _open_leg(request: HttpRequest, entry: Entry, match: int) -> Leg | None:
    """The leg that this entry may report."""
    legs = Leg.objects.select_related("match", "pairing__round")
    leg = legs.filter(match=match, pairing__places__entry=entry).first()
    return leg if is_still_to_play(request, leg.match if leg else None) else None


def is_still_to_play(request: HttpRequest, match: Match | None) -> bool:
    """Whether a team can still act on its match, which is None if it has gone. If not, say why.

    A phone can lie on the table for a whole round, so its page may be long out of date.
    """
    if match is None:
        messages.warning(request, _("The pairings have changed. Check your table below."))
    elif match.is_finished:
        messages.info(request, _("This result is already in. Ask the organiser to correct it."))
    return match is not None and not match.is_finished


@require_safe
@private_page
def share_page(request: HttpRequest, entry: Entry) -> HttpResponse:
    context = {"entry": entry, "link": absolute_url(request, entry.private_path)}
    return show(request, "tournaments/display/team/entry_share.html", entry.tournament, **context)


@never_cache
@require_safe
def your_table(request: HttpRequest) -> HttpResponse:
    """The one private page that is in play, or else a choice of those that were opened."""
    entries = remembered_entries(request)
    in_play = [entry for entry in entries if not entry.tournament.is_finished] or entries[:1]
    if len(in_play) == 1:
        return redirect(in_play[0].private_path)
    context = {"entries": in_play, "noindex": True}
    response = render(request, "tournaments/display/team/your_table.html", context)
    remember(response, entries)
    return response

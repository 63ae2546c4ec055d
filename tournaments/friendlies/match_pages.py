"""One match outside any tournament: confirming it, correcting it and deleting it."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from clubs.access import Viewer
from clubs.privacy import FULL_NAMES, Names, names_for
from clubs.throttling import actor_of
from common.addresses import absolute_url
from common.forms import posted, refusal_as_message, refusal_on_form, render_form
from common.moments import LOCAL_TIME
from games.models import Match
from games.scoring.results import sheet_of
from tournaments.actions.reports import reports_of
from tournaments.friendlies import access, actions
from tournaments.friendlies.forms import SEATS, SeatsForm
from tournaments.friendlies.queries import gains_in, with_players
from tournaments.pages.organiser.frame import ask, explains_gone
from tournaments.pages.scoring.sheet_form import RevisionForm, sheet_form
from tournaments.pages.scoring.tables import Table


def match_page(
    request: HttpRequest, match: Match, names: Names, context: dict[str, Any]
) -> HttpResponse:
    """The page of a match outside any tournament. `context` is what any match's page shows."""
    viewer = request.user
    context |= {
        "can_change": access.can_change(viewer, match),
        "gains": [(names.player(gain.player), gain) for gain in gains_in(match)],
    }
    if not match.is_finished:
        context["can_confirm"] = access.can_confirm(viewer, match)
        if context["can_confirm"] or context["can_change"] or _sat_at(viewer, match):
            context["told"] = _table(match, names).reports[0]
        if access.is_recorder(viewer, match):
            context["link"] = absolute_url(request, match.friendly.private_path)
    return render(request, "tournaments/friendlies/match.html", context)


def link_page(request: HttpRequest, token: str) -> HttpResponse:
    """What an opponent opens from the recorder's phone."""
    match = with_players(Match.objects.filter(friendly__token=token)).first()
    if match is None:
        return render(request, "tournaments/friendlies/gone.html", status=404)
    if match.is_finished:
        return redirect(match)
    if request.method == "POST":
        access.require_confirmer(request.user, match, token)
        return _answer(request, match) or redirect(request.path)
    context = {
        "match": match,
        # Whoever has the link sat at the table, and must be able to tell who is named.
        "told": _table(match, FULL_NAMES).reports[0],
        "can_confirm": access.can_confirm(request.user, match, has_link=True),
        "noindex": True,
    }
    return render(request, "tournaments/friendlies/link.html", context)


@login_required
@explains_gone("friendlies/gone")
@require_POST
def confirm_page(request: HttpRequest, pk: int) -> HttpResponse:
    match = _find(pk)
    access.require_confirmer(request.user, match)
    return _answer(request, match) or redirect(match)


@login_required
@explains_gone("friendlies/gone")
def correct_page(request: HttpRequest, pk: int) -> HttpResponse:
    match = _find(pk)
    actor = access.require_changer(request.user, match)
    table = _table(match, FULL_NAMES)
    start = table.sheet or table.reports[0].sheet
    form = sheet_form(posted(request), table, match, start, match.revision)
    if form.is_valid() and "add_up" not in request.POST:
        with refusal_on_form(form):
            actions.correct_result(actor, match, form.sheet(), form.cleaned_data["revision"])
            messages.success(request, _("Saved."))
            return redirect(match)
    context = {"match": match, "club": match.club, "table": table}
    return render_form(request, "tournaments/friendlies/correct.html", form, **context)


@login_required
@explains_gone("friendlies/gone")
def players_page(request: HttpRequest, pk: int) -> HttpResponse:
    match = _find(pk)
    actor = access.require_changer(request.user, match)
    assert match.club and match.played_at
    shown_time = match.played_at.astimezone(match.club.zone).strftime(LOCAL_TIME)
    form = SeatsForm(posted(request), match.club, {"played_at": shown_time})
    form.fields["played_at"].help_text = ""
    seated = [*match.ns.players, *match.ew.players]
    form.initial.update(zip(SEATS, map(form.known.label, seated), strict=True))
    if form.is_valid():
        # A seat that was left alone keeps its player, even one who has since been anonymised.
        players = [
            typed if seat in form.changed_data else stored
            for seat, typed, stored in zip(SEATS, form.players(), seated, strict=True)
        ]
        played_at = form.cleaned_data["played_at"] if "played_at" in form.changed_data else None
        with refusal_on_form(form):
            actions.correct_match(actor, match, players[:2], players[2:], played_at)
            messages.success(request, _("Saved."))
            return redirect(match)
    context = {"match": match, "club": match.club, "options": form.known.options()}
    return render_form(request, "tournaments/friendlies/correct_players.html", form, **context)


@login_required
@explains_gone("friendlies/gone")
def delete_page(request: HttpRequest, pk: int) -> HttpResponse:
    match = _find(pk)
    actor = access.require_changer(request.user, match)
    if request.method == "POST":
        with refusal_as_message(request):
            actions.delete_match(actor, match)
            messages.success(request, _("The match is deleted."))
        return redirect("friendly-list", match.club_id)
    table = _table(match, names_for(request.user, match.club))
    return ask(
        request,
        title=_("Delete this match?"),
        text=_("This cannot be undone. The ratings forget the match; its players stay."),
        removes=[table.words(table.sheet or table.reports[0].sheet)],
        action=_("Delete the match"),
        cancel_url=match.get_absolute_url(),
    )


def _answer(request: HttpRequest, match: Match) -> HttpResponse | None:
    """Confirm or decline the match as the form says. None if that was refused."""
    form = RevisionForm(request.POST)
    revision = form.cleaned_data["revision"] if form.is_valid() else None
    with refusal_as_message(request):
        if "decline" in request.POST:
            actions.decline_friendly(actor_of(request), match, revision)
            messages.success(request, _("The match is deleted. It can be recorded again."))
            return redirect("friendly-list", match.club_id)
        actions.confirm_friendly(actor_of(request), match, revision=revision)
        messages.success(request, _("The match is confirmed."))
        return redirect(match)
    return None


def _find(pk: int) -> Match:
    match = get_object_or_404(with_players(Match.objects.all()), pk=pk)
    if not access.stands_alone(match):
        raise Http404
    return match


def _sat_at(viewer: Viewer, match: Match) -> bool:
    return bool(access.side_of_account(match, viewer.pk))


def _table(match: Match, names: Names) -> Table:
    ns, ew = names.team(match.ns), names.team(match.ew)
    return Table(match.pk, 0, None, ns, ew, sheets=reports_of(match), sheet=sheet_of(match))

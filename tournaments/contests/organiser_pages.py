"""The organiser's pages of a contest."""

from typing import Any
from urllib.parse import urlencode

from django.contrib.auth.decorators import login_required
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from clubs.access import require_organiser
from clubs.members.actions import invite, live_invitations
from clubs.models import Club, Membership
from common.addresses import absolute_url
from common.forms import posted, refusal_as_message, refusal_on_form
from games.models import MatchKind
from tournaments.actions.rounds import pair_next_round
from tournaments.contests.access import find_contest
from tournaments.contests.downloads import authors_download, sources_download, state_of
from tournaments.contests.queries import authors_in
from tournaments.formats.registry import WITH_SUBMISSIONS
from tournaments.models import Tournament
from tournaments.pages.organiser.frame import ask, show, to_control
from tournaments.setup.actions import create_tournament
from tournaments.setup.forms import OptionsForm


@login_required
def new_page(request: HttpRequest, pk: int) -> HttpResponse:
    club = get_object_or_404(Club, pk=pk)
    actor = require_organiser(request.user, club)
    blank = Tournament(club=club, kind=MatchKind.BOTS, format=WITH_SUBMISSIONS)
    form = OptionsForm(posted(request), blank)
    if form.is_valid():
        with refusal_on_form(form):
            options = {"kind": blank.kind, "format": blank.format, **form.options()}
            return to_control(create_tournament(actor, club, **options))
    return show(request, "contests/new", blank, form=form)


def control_context(request: HttpRequest, contest: Tournament) -> dict[str, Any]:
    """What the control page shows of a contest: its authors, and the link that they join by."""
    path = reverse("contest-submit", args=[contest.pk])
    invitations = live_invitations().filter(club=contest.club, role=Membership.Role.MEMBER)
    if invitation := invitations.filter(player=None).order_by("expires_at").last():
        path = f"{invitation.get_absolute_url()}?{urlencode({'next': path}, safe='/')}"
    return {
        "authors": [(author, state_of(author)) for author in authors_in(contest)],
        "checking": contest.submissions.filter(pending=True).count(),
        "invitation": invitation,
        "join_url": absolute_url(request, path),
    }


@login_required
def start_page(request: HttpRequest, pk: int) -> HttpResponse:
    contest = find_contest(pk)
    actor = require_organiser(request.user, contest.club)
    if request.method == "POST":
        with refusal_as_message(request):
            pair_next_round(actor, contest, number=1)
        return to_control(contest)
    return ask(
        request,
        title=_("Close entries and start the final?"),
        text=_("Nobody can submit afterwards. A submission that is still being checked counts."),
        action=_("Close entries and start the final"),
        cancel_url=reverse("tournament-control", args=[pk]),
    )


@login_required
@require_POST
def make_link(request: HttpRequest, pk: int) -> HttpResponse:
    contest = find_contest(pk)
    invite(require_organiser(request.user, contest.club), contest.club, Membership.Role.MEMBER)
    return redirect(f"{reverse('tournament-control', args=[pk])}#class-link")


@login_required
@require_safe
def authors_file(request: HttpRequest, pk: int, file_type: str) -> HttpResponse:
    contest = find_contest(pk)
    require_organiser(request.user, contest.club)
    return authors_download(contest, file_type)


@login_required
@require_safe
def sources_file(request: HttpRequest, pk: int) -> FileResponse:
    contest = find_contest(pk)
    require_organiser(request.user, contest.club)
    return sources_download(contest)

"""The organiser's pages of a contest."""

from django.contrib.auth.decorators import login_required
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from clubs.access import require_organiser
from clubs.members.actions import invite
from clubs.models import Club, Membership
from common.forms import posted, refusal_as_message, refusal_on_form
from games.models import MatchKind
from tournaments.contests.access import find_contest
from tournaments.contests.downloads import authors_download, sources_download
from tournaments.frame import ask, show, to_control
from tournaments.models import Tournament
from tournaments.rounds.actions import pair_next_round
from tournaments.setup.actions import create_tournament
from tournaments.setup.forms import OptionsForm


@login_required
def new_page(request: HttpRequest, pk: int) -> HttpResponse:
    club = get_object_or_404(Club, pk=pk)
    actor = require_organiser(request.user, club)
    blank = Tournament(club=club, kind=MatchKind.BOTS, format=Tournament.Format.CONTEST)
    form = OptionsForm(posted(request), blank)
    if form.is_valid():
        with refusal_on_form(form):
            options = {"kind": blank.kind, "format": blank.format, **form.options()}
            return to_control(create_tournament(actor, club, **options))
    return show(request, "tournaments/contests/new.html", blank, form=form)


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

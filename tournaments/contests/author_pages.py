"""The page on which an author submits to a contest and reads the results."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from clubs.access import require_user
from clubs.models import User
from common.forms import refusal_on_form
from games.bots.access import visible_matches
from games.bots.pages import UploadForm
from games.bots.queries import results_per_opponent, total_of
from games.models import BotVersion
from tournaments.contests.access import find_contest, may_enter
from tournaments.contests.actions import submit_to_contest
from tournaments.contests.queries import entered_version, submissions_to
from tournaments.frame import show
from tournaments.models import Tournament

MOST_LISTED = 20


class SubmissionForm(forms.Form):
    file = UploadForm.base_fields["file"]


@login_required
def submit_page(request: HttpRequest, pk: int) -> HttpResponse:
    contest, author = find_contest(pk), require_user(request.user)
    form = SubmissionForm()
    if request.method == "POST":
        form = SubmissionForm(request.POST, request.FILES)
        if form.is_valid():
            with refusal_on_form(form):
                submit_to_contest(author, contest, form.cleaned_data["file"])
                messages.success(request, _("Your bot is submitted."))
                return redirect(request.path)
    context = {
        "may_enter": may_enter(author, contest),
        "is_closed": not contest.is_open or contest.is_past_closing_time,
        **_own(contest, author),
    }
    return show(request, "tournaments/contests/submit.html", contest, form=form, **context)


def _own(contest: Tournament, author: User) -> dict[str, object]:
    submissions = submissions_to(contest).filter(version__bot__owner=author)[:MOST_LISTED]
    versions: list[BotVersion] = [submission.version for submission in submissions]
    entered = entered_version(contest, author)
    outside_final = visible_matches(author).filter(leg=None, rated=False)
    results = results_per_opponent(entered, outside_final) if entered else []
    return {
        "versions": versions,
        "newest": versions[0] if versions else None,
        "entered": entered,
        "results": results,
        "forfeits": total_of(results).forfeits,
    }

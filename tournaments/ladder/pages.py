"""The ladder's pages."""

from django import forms
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from clubs.access import require_admin
from common.forms import posted, refusal_on_form, render_form
from tournaments.actions.ladder import set_budget
from tournaments.ladder.standings import activity, ladder_standings
from tournaments.models.ladder import Ladder


class BudgetForm(forms.Form):
    matches_per_hour = forms.IntegerField(
        label=_("Matches an hour, at most"),
        help_text=_("0 pauses the ladder. Tournaments and the checks of uploads always go first."),
    )


@require_safe
def ladder(request: HttpRequest) -> HttpResponse:
    standings = ladder_standings()
    context = {
        "activity": activity(Ladder.current(), standings),
        "page_obj": Paginator(standings, 100).get_page(request.GET.get("page")),
    }
    return render(request, "tournaments/ladder/ladder.html", context)


@login_required
def budget(request: HttpRequest) -> HttpResponse:
    admin = require_admin(request.user)
    initial = {"matches_per_hour": Ladder.current().matches_per_hour}
    form = BudgetForm(posted(request), initial=initial)
    if form.is_valid():
        with refusal_on_form(form):
            set_budget(admin, **form.cleaned_data)
            return redirect("ladder")
    words = {"title": _("The ladder's budget"), "action": _("Save")}
    return render_form(request, "clubs/form.html", form, **words)

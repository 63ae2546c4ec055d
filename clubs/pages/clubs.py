"""The list of clubs, a new club, and a club's settings."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubs.access import require_organiser, require_user
from clubs.actions.clubs import SETTINGS, create_club, time_zones, update_club
from clubs.listing import find_clubs
from clubs.models import Club, User
from common.edit_form import EditForm
from common.names import MAX_NAME_LENGTH
from common.paging import page_of
from common.refusals import posted, refusal_on_form, render_form


class NewClubForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Club name"), max_length=MAX_NAME_LENGTH)
    time_zone = forms.ChoiceField(
        label=gettext_lazy("Time zone"),
        choices=lambda: [(zone, zone.replace("_", " ")) for zone in time_zones()],
        initial="UTC",
    )
    name_display = forms.ChoiceField(
        label=gettext_lazy("What visitors see of your players"),
        help_text=gettext_lazy("Members always see full names. Team names are always shown."),
        choices=Club.NameDisplay.choices,
        initial=Club.NameDisplay.FULL,
        widget=forms.RadioSelect,
    )


class SettingsForm(NewClubForm, EditForm):
    indexable = forms.BooleanField(
        label=gettext_lazy("Let search engines list pages that show players"), required=False
    )
    friendlies = forms.ChoiceField(
        label=gettext_lazy("When friendlies count for the ratings"),
        help_text=gettext_lazy("A change applies to the friendlies recorded from then on."),
        choices=Club.Friendlies.choices,
        required=False,
    )

    def clean_friendlies(self) -> str:
        """Keep the stored setting if the form lacks it, as a page from an older version does."""
        return str(self.cleaned_data["friendlies"] or self.initial["friendlies"])


def club_list(request: HttpRequest) -> HttpResponse:
    context: dict[str, object] = {
        "page_obj": page_of(request, find_clubs(request.GET.get("q", "")))
    }
    if isinstance(request.user, User):
        context["mine"] = request.user.memberships.select_related("club").order_by("club__search")
    return render(request, "clubs/list.html", context)


@login_required
def new_club(request: HttpRequest) -> HttpResponse:
    form = NewClubForm(posted(request))
    if form.is_valid():
        with refusal_on_form(form):
            return redirect(create_club(require_user(request.user), **form.cleaned_data))
    return render_form(request, "clubs/new.html", form)


@login_required
def club_settings(request: HttpRequest, pk: int) -> HttpResponse:
    club = get_object_or_404(Club, pk=pk)
    actor = require_organiser(request.user, club)
    form = SettingsForm(posted(request), initial={f: getattr(club, f) for f in SETTINGS})
    if form.is_valid():
        with refusal_on_form(form):
            update_club(actor, Club(pk=pk), **form.changes())
            messages.success(request, _("Saved."))
            return redirect("club-settings", pk)
    return render_form(request, "clubs/settings.html", form, club=club, role="organiser")

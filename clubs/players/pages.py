"""The page that lists a club's players, and adds one."""

from django import forms
from django.contrib import messages
from django.core.exceptions import NON_FIELD_ERRORS
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubs.access import require_organiser, role_in
from clubs.listing import find_players
from clubs.models import Club
from clubs.players.actions import add_player
from clubs.privacy import FULL_NAMES, names_for
from common.forms import posted, refusal_on_form, render_form
from common.listing import page_of
from common.names import MAX_NAME_LENGTH


class NameForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name"), max_length=MAX_NAME_LENGTH)
    namesake = forms.BooleanField(
        label=gettext_lazy("This is another person with the same name"), required=False
    )

    def ask_about_namesake_if_needed(self) -> None:
        if not self.has_error(NON_FIELD_ERRORS, "namesake"):
            del self.fields["namesake"]


def player_list(request: HttpRequest, pk: int) -> HttpResponse:
    club = get_object_or_404(Club, pk=pk)
    actor = require_organiser(request.user, club) if request.method == "POST" else None
    form = NameForm(posted(request))
    if actor and form.is_valid():
        with refusal_on_form(form):
            player = add_player(actor, club, **form.cleaned_data)
            messages.success(request, _("%(name)s is added.") % {"name": player.name})
            return redirect("club-players", pk)
    form.ask_about_namesake_if_needed()
    names = names_for(request.user, club)
    page = page_of(request, find_players(club, names, request.GET.get("q", "")))
    return render_form(
        request,
        "clubs/players/list.html",
        form,
        club=club,
        role=role_in(request.user, club),
        page_obj=page,
        rows=[(player, names.player(player)) for player in page],
        searchable=names == FULL_NAMES,
        noindex=not club.indexable,
    )

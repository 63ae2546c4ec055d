"""One player's name and account, and deleting a player."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from clubs.listing import player_to_change
from clubs.models import User
from clubs.players.pages import NameForm
from common.forms import EditForm, posted, refusal_as_message, refusal_on_form, render_form
from tournaments.actions.players import delete_player, update_player, why_player_stays


class PlayerForm(NameForm, EditForm):
    user = forms.ModelChoiceField(
        User.objects.none(),
        label=gettext_lazy("Account"),
        help_text=gettext_lazy("A player needs no account. Only members of the club are listed."),
        empty_label=gettext_lazy("No account"),
        required=False,
    )


@login_required
def edit_player(request: HttpRequest, pk: int) -> HttpResponse:
    actor, club, player = player_to_change(request.user, pk)
    if player.merged_into_id:
        return redirect("player-edit", player.merged_into_id)
    if player.anonymised:
        messages.info(request, _("This player has been anonymised."))
        return redirect("club-players", club.pk)
    form = PlayerForm(posted(request), initial={"name": player.name, "user": player.user_id})
    accounts = User.objects.filter(pk__in=club.memberships.values("user"))
    field = form.fields["user"]
    assert isinstance(field, forms.ModelChoiceField)
    field.queryset = (accounts | User.objects.filter(pk=player.user_id or 0)).order_by("key")
    if form.is_valid():
        with refusal_on_form(form):
            update_player(actor, player, **form.changes())
            messages.success(request, _("Saved."))
            return redirect("club-players", club.pk)
        player.refresh_from_db()
    form.ask_about_namesake_if_needed()
    context = {"club": club, "player": player, "stays": why_player_stays(player)}
    return render_form(request, "sixtyfive/people/player.html", form, **context)


@login_required
def delete_page(request: HttpRequest, pk: int) -> HttpResponse:
    actor, club, player = player_to_change(request.user, pk)
    back, facts = reverse("player-edit", args=[pk]), {"name": player.name}
    if request.method == "POST":
        with refusal_as_message(request):
            delete_player(actor, player)
            messages.success(request, _("The player %(name)s is deleted.") % facts)
            return redirect("club-players", club.pk)
        return redirect(back)
    context = {
        "title": _("Delete %(name)s?") % facts,
        "text": _("This is for a player made by mistake, who is in no entry and no match."),
        "action": _("Delete the player"),
        "cancel_url": back,
        "noindex": True,
    }
    return render(request, "confirm.html", context)

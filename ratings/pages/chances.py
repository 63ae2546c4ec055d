"""Choose four players and see who would win."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from clubs.listing import find_players
from clubs.models import Player
from clubs.privacy import Names, names_for
from common.forms import refusal_on_form
from games.models import BotVersion
from ratings.pages.rankings import club_or_bots
from ratings.queries.chances import SEATS, forecast


class SeatsForm(forms.Form):
    def __init__(self, request: HttpRequest, players: dict[int, Player], names: Names) -> None:
        # A link may fill in one side and leave the other to choose.
        complete = all(seat in request.GET for seat in SEATS)
        super().__init__(request.GET if complete else None, initial=request.GET.dict())
        choices = [("", "—"), *((pk, names.player(player)) for pk, player in players.items())]
        for seat, label in zip(SEATS, [_("Player"), _("Partner")] * 2, strict=True):
            self.fields[seat] = forms.TypedChoiceField(
                label=label, choices=choices, coerce=lambda pk: players[int(pk)]
            )


@require_safe
def chances_page(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    club = club_or_bots(pk)
    names = names_for(request.user, club)
    ready = BotVersion.objects.filter(status=BotVersion.Status.READY, bot__sealed=False)
    bots = Player.objects.filter(bot_version__in=ready).order_by("key", "pk")
    players = find_players(club, names) if club else bots
    form = SeatsForm(request, {player.pk: player for player in players}, names)
    sides = []
    if form.is_valid():
        with refusal_on_form(form):
            sides = forecast(form.cleaned_data, names)
    context = {"club": club, "form": form, "sides": sides, "noindex": True}
    return render(request, "ratings/chances.html", context)

"""The pages of practice against three house bots."""

from datetime import timedelta
from uuid import UUID

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache

from clubs.models import User
from common.forms import posted, refusal_on_form, render_form
from engine import HOUSE_BOTS
from games.actions.practice import start_practice
from games.actions.tables import KEPT_DAYS
from games.models import PracticeGame
from games.online.pages import show_table
from games.requesters import requester_of

LAST_GAME_COOKIE = "practice"
LEVELS = {
    "random": gettext_lazy("random: any legal card"),
    "steady": gettext_lazy("steady: a few rules of thumb, good for a first match"),
    "expert": gettext_lazy("expert: thinks ahead, and is hard to beat"),
}


class PracticeForm(forms.Form):
    bot = forms.ChoiceField(
        label=gettext_lazy("Your partner and opponents"),
        choices=[(name, LEVELS.get(name, name)) for name in HOUSE_BOTS],
        initial="steady",
        widget=forms.RadioSelect,
    )
    target = forms.TypedChoiceField(
        label=gettext_lazy("Length"),
        choices=[
            (5, gettext_lazy("A full match, to 5 victory points")),
            (1, gettext_lazy("A single deal")),
        ],
        coerce=int,
        initial=5,
        widget=forms.RadioSelect,
    )


def lobby(request: HttpRequest) -> HttpResponse:
    form = PracticeForm(posted(request))
    if form.is_valid():
        with refusal_on_form(form):
            actor = request.user if isinstance(request.user, User) else None
            game = start_practice(actor, requester_of(request), **form.cleaned_data)
            response = redirect(game)
            response.set_cookie(
                LAST_GAME_COOKIE,
                str(game.pk),
                max_age=timedelta(days=KEPT_DAYS),
                secure=request.is_secure(),
                httponly=True,
                samesite="Lax",
            )
            return response
    context = {"unfinished": _unfinished_game(request), "days": KEPT_DAYS, "noindex": False}
    return render_form(request, "games/practice_lobby.html", form, **context)


@never_cache
def table(request: HttpRequest, pk: UUID) -> HttpResponse:
    game = PracticeGame.objects.filter(pk=pk).first()
    if game is None:
        return render(request, "games/practice_gone.html", {"days": KEPT_DAYS}, status=404)
    return show_table(request, game, token=str(game.pk))


def _unfinished_game(request: HttpRequest) -> PracticeGame | None:
    try:
        game = PracticeGame.objects.filter(pk=request.COOKIES.get(LAST_GAME_COOKIE, "")).first()
    except ValidationError:
        return None
    return game if game and not game.is_finished else None

"""Opening a table, waiting at it, and playing at it."""

from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from clubs.access import require_member
from clubs.models import Club, Player, User
from common.addresses import absolute_url, is_loopback
from common.errors import Conflict
from common.forms import posted, refusal_as_message, refusal_on_form, render_form
from engine import HOUSE_BOTS, SEATS, other_side, side_of
from engine.cards import seat_after
from games.actions import tables
from games.card_table.words import SIDE_NAMES, table_words
from games.models import Seat, Table
from games.online.forms import TableForm
from games.online.hosts import host_of
from games.online.seats import Seats, names_at, require_seat, seat_held, seats_of
from games.online.state import table_state
from games.online.timing import LONGEST_ABSENCE, LONGEST_WAIT
from games.requesters import requester_of

SEAT_COOKIE = "seat"


def open_page(request: HttpRequest, club_id: int | None = None) -> HttpResponse:
    club = get_object_or_404(Club, pk=club_id) if club_id is not None else None
    if club:
        require_member(request.user, club)
    form = TableForm(posted(request))
    if form.is_valid():
        with refusal_on_form(form):
            wanted = form.cleaned_data
            table = tables.open_table(_actor(request), requester_of(request), club, **wanted)
            return redirect(table)
    return render_form(request, "games/online/open.html", form, table_club=club)


@never_cache
def table_page(request: HttpRequest, pk: UUID) -> HttpResponse:
    table = Table.objects.select_related("club").filter(pk=pk).first()
    if table is None:
        return render(request, "games/online/gone.html", {"days": tables.KEPT_DAYS}, status=404)
    token = request.COOKIES.get(SEAT_COOKIE, "")
    if request.method == "POST":
        with refusal_as_message(request):
            return redirect(_press(request, table, token))
        return redirect(table)
    return show_table(request, table, token)


def seat_link(request: HttpRequest, pk: UUID, token: str) -> HttpResponse:
    """Remember the seat in this browser, and take its token out of the address bar."""
    page = reverse("table", args=[pk])
    response = redirect(page)
    seats = {seat.seat: seat for seat in Seat.objects.filter(table=pk)}
    if not seat_held(seats, token, request.user):
        # The browser keeps any seat that it has.
        messages.error(request, _("This link no longer leads to a seat."))
        return response
    response.set_cookie(
        SEAT_COOKIE,
        token,
        max_age=timedelta(days=30),
        path=page,
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )
    return response


def show_table(request: HttpRequest, table: Table, token: str) -> HttpResponse:
    """The page for the holder of that token, or of that account's seat, or for a spectator."""
    seats = seats_of(table)
    own = _own_seat(request, seats, token)
    state = table_state(table, seats, own, names_at(table, own, request.user))
    link = absolute_url(request, table.get_absolute_url())
    context = {
        "table": table,
        "state": state,
        "own": own,
        "link": link,
        "seat_link": own and absolute_url(request, own.private_path),
        "is_local": is_loopback(urlsplit(link).hostname or ""),
        "lost_seat": token and not own and state["arranged"],
        "minutes": LONGEST_ABSENCE.seconds // 60,
        "noindex": True,
    }
    if not table.turn:
        context |= _waiting_context(request, table, state)
        return render(request, "games/online/waiting.html", context)
    bottom = own.seat if own else "S"
    sides = {side: str(name) for side, name in SIDE_NAMES.items()}
    if own:
        sides = {side_of(bottom): _("Your side"), other_side(side_of(bottom)): _("Opponents")}
    # Each player sees their own seat at the bottom, where South's is drawn.
    turned = SEATS.index(bottom) + 2
    places = {place: seat_after(place, turned) for place in SEATS}
    context |= {"places": places, "sides": sides, "words": table_words() | _words()}
    return render(request, "games/online/table.html", context)


def _waiting_context(request: HttpRequest, table: Table, state: dict[str, Any]) -> dict[str, Any]:
    players = Player.objects.filter(club=table.club_id or 0, user=request.user.pk or 0)
    host = host_of(table)
    seated_bots = [seat["bot"] for seat in state["seats"].values() if seat and seat["bot"]]
    return {
        "bots": HOUSE_BOTS,
        "usual_bot": seated_bots[-1] if seated_bots else "steady",
        "player": players.first(),
        "longest": tables.LONGEST_NAME,
        "wait": LONGEST_WAIT.seconds // 60,
        "forfeits_no_shows": host and host.forfeits_no_shows(table),
        "no_show": state["seats"].get(table.forfeit_seat),
    }


def _press(request: HttpRequest, table: Table, token: str) -> str:
    """Do what the button asks, and say where to go next."""
    asked, seats = request.POST, seats_of(table)
    own = _own_seat(request, seats, token)
    if "sit" in asked:
        if own and own.seat != asked["sit"]:
            raise Conflict(_("You already have a seat at this table."), "seated")
        name = asked.get("name", "")
        return tables.sit(_actor(request), table, asked["sit"], name, token).private_path
    own = own or require_seat(seats, token, request.user)
    if "rematch" in asked:
        again = tables.rematch(requester_of(request), table, own)
        return reverse("table-seat", args=[again.pk, own.token])
    if "leave" in asked:
        tables.leave_seat(table, own.seat)
    elif "fill" in asked:
        tables.seat_bot(table, asked["fill"], asked.get("bot", ""))
    return table.get_absolute_url()


def _own_seat(request: HttpRequest, seats: Seats, token: str) -> Seat | None:
    return seat_held(seats, token, request.user) or seat_held(seats, "", request.user)


def _actor(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def _words() -> dict[str, str]:
    return {
        "your_turn": _("Your turn"),
        "waiting": _("Waiting for %(seat)s."),
        "away": _("away"),
        "deal_end": _("%(side)s: %(won)s to %(lost)s. Victory points: +%(gain)s."),
        "deal_points": _("%(side)s: %(won)s to %(lost)s."),
        "forfeit": _("%(seat)s stayed away, so the match is forfeited."),
        "retrying": _("The site is not answering. Trying again…"),
    }

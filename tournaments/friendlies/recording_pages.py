"""A club's friendlies, and the two steps of recording one: the players, then the score."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_safe

from clubs.access import require_member, role_in
from clubs.models import Club, Player
from clubs.privacy import names_for
from common.errors import Invalid
from common.forms import posted, refusal_on_form, render_form
from common.listing import page_of
from engine.scoring import DEFAULT_TARGET
from games.models import Match
from games.scoring.wording import Result
from tournaments.friendlies.actions import check_friendly, record_friendly
from tournaments.friendlies.forms import SEATS, NewFriendlyForm
from tournaments.friendlies.queries import friendlies_of, recent_players, splits_of
from tournaments.pages.scoring.kept_sheet import forget_sheet, keep_sheet, resume_sheet
from tournaments.pages.scoring.sheet_form import sheet_form
from tournaments.pages.scoring.tables import Table

RECENT_OFFERED = 12


@require_safe
def friendly_list(request: HttpRequest, pk: int) -> HttpResponse:
    club = get_object_or_404(Club, pk=pk)
    names, page = names_for(request.user, club), page_of(request, friendlies_of(club), 30)
    rows = []
    for match in page:
        ns, ew = names.team(match.ns), names.team(match.ew)
        words = Result.of_match(match).sentence(ns, ew) if match.is_finished else ""
        rows.append({"match": match, "ns": ns, "ew": ew, "words": words})
    context: dict[str, Any] = {
        "club": club,
        "role": role_in(request.user, club),
        "page_obj": page,
        "rows": rows,
    }
    context["noindex"] = not club.indexable
    with timezone.override(club.zone):
        return render(request, "tournaments/friendlies/list.html", context)


@login_required
def new_friendly(request: HttpRequest, pk: int) -> HttpResponse:
    """The page that records a friendly: first its players, then its score.

    The four players travel in the address, so the score sheet can be opened again mid-match.
    """
    club = get_object_or_404(Club, pk=pk)
    actor = require_member(request.user, club)
    own = club.players.filter(user=actor).first()
    seats = NewFriendlyForm(request.GET if "north" in request.GET else None, club, {})
    if own:
        seats.initial["north"] = seats.known.label(own)
    seats.initial["target"] = DEFAULT_TARGET
    if seats.is_valid():
        try:
            check_friendly(seats.players(), seats.cleaned_data["played_at"])
        except Invalid as refusal:
            seats.add_error("played_at" if refusal.field == "played_at" else None, refusal.message)
    if not seats.is_valid() or "change" in request.GET:
        return _choose_players(request, seats, own)

    players = seats.players()
    options = {
        "played_at": seats.cleaned_data["played_at"],
        "target": seats.cleaned_data["target"] or DEFAULT_TARGET,
        "deals_per_match": seats.cleaned_data["deals_per_match"],
    }
    table = Table(0, 0, None, f"{players[0]} & {players[1]}", f"{players[2]} & {players[3]}")
    deals = options["deals_per_match"]
    length = Match(target=options["target"], fixed_deals=deals, can_draw=bool(deals))
    form = sheet_form(posted(request), table, length, None)
    resume_sheet(request, form)
    if form.is_valid() and "add_up" not in request.POST:
        with refusal_on_form(form):
            match = record_friendly(actor, club, players[:2], players[2:], form.sheet(), **options)
            return forget_sheet(request, redirect(match))
    context = {
        "club": club,
        "table": table,
        "back": f"?{seats.query_for(players)}&change",
        "newcomers": _newcomers(seats),
        "fairer": _fairer_pairs(seats),
    }
    page = render_form(request, "tournaments/friendlies/score.html", form, **context)
    return keep_sheet(request, page)


def _choose_players(
    request: HttpRequest, seats: NewFriendlyForm, own: Player | None
) -> HttpResponse:
    known = seats.known
    recent = [pk for pk in recent_players(seats.club, own) if pk in known.players]
    labels = [known.label(known.players[pk]) for pk in recent]
    return render_form(
        request,
        "tournaments/friendlies/players.html",
        seats,
        club=seats.club,
        recent=labels[:RECENT_OFFERED],
        options=[(label, "") for label in labels] + known.options(but=recent),
    )


def _newcomers(seats: NewFriendlyForm) -> list[dict[str, Any]]:
    """Each name that would make a new player, with links to the known ones who may be meant."""
    players, newcomers = seats.players(), []
    for seat, who in enumerate(players):
        if isinstance(who, str):
            instead = [
                (alike, seats.query_for([*players[:seat], alike, *players[seat + 1 :]]))
                for alike in seats.known.alike(who)
            ]
            newcomers.append({"name": who, "instead": instead})
    return newcomers


def _fairer_pairs(seats: NewFriendlyForm) -> dict[str, Any] | None:
    """The fairest way to pair the four, if the club knows them all."""
    players = [who for who in seats.players() if isinstance(who, Player)]
    if len(players) < len(SEATS):
        return None
    splits = splits_of(players)
    chosen = next(split for split in splits if split.ns[1] == players[1])
    percent = {split: round(100 * split.chance) for split in splits}
    is_fairest = abs(percent[chosen] - 50) <= abs(percent[splits[0]] - 50)
    return {
        "chance": percent[chosen],
        "split": None if is_fairest else splits[0],
        "its_chance": percent[splits[0]],
        "query": seats.query_for([*splits[0].ns, *splits[0].ew]),
    }

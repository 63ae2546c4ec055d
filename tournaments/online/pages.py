"""The organiser's view of the tables in play, and the public page of each deal."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from clubs.models import User
from common.listing import page_of
from games.models import Table
from games.online.seats import DEVICE_COOKIE
from tournaments.display.pages import live_page
from tournaments.display.rounds import Shown, table_row
from tournaments.frame import organiser_page, show
from tournaments.history.loading import History
from tournaments.models import Tournament
from tournaments.online.actions import cards_played_by
from tournaments.online.queries import deal_numbers, progress_at, shared_deal, tables_in_order


@require_safe
@organiser_page
def tables_page(request: HttpRequest, actor: User, tournament: Tournament) -> HttpResponse:
    page = page_of(request, tables_in_order(tournament).exclude(status=Table.Status.FINISHED))
    rows = [progress_at(table) for table in page]
    own_cards = cards_played_by(actor, request.COOKIES.get(DEVICE_COOKIE, ""), tournament)
    context = {"rows": rows, "page_obj": page, "own_cards": own_cards}
    return show(request, "tournaments/online/tables.html", tournament, **context)


@live_page("tournaments/online/deal.html")
def deal_page(history: History, shown: dict[int, Shown], round: int, deal: int) -> dict[str, Any]:
    found = shared_deal(history, round, deal)
    tables = found.tables if found else []
    return {
        "deal": found,
        "round_number": round,
        "deals": deal_numbers(history, round),
        "rows": [(table_row(history, shown, made.pairing), made) for made in tables],
    }

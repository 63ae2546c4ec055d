"""What a finished table comes to: a score sheet and a match record."""

from django.utils.translation import gettext as _

from clubs.privacy import Names
from common.errors import Conflict
from engine import DECK, SEATS, Match, MatchRecord, other_side
from engine.cards import side_of
from engine.record import DealRecord, ForfeitRecord
from games.models import RoundLog, Table
from games.online.cards import match_of
from games.online.hosts import host_of
from games.online.seats import name_at, seats_of
from games.sheets import Sheet, complete_for


def winner_of(table: Table, match: Match) -> str | None:
    return other_side(side_of(table.forfeit_seat)) if table.forfeit_seat else match.winner


def sheet_of_table(table: Table, match: Match) -> Sheet:
    if table.forfeit_seat:
        return complete_for(Sheet(forfeit=side_of(table.forfeit_seat)), table)
    deals = tuple((deal.points["NS"], deal.points["EW"]) for deal in match.deals)
    return complete_for(Sheet(deals), table)


def add_cards_to_logs(table: Table, match: Match) -> None:
    logs = list(RoundLog.objects.filter(match=table.match_id or 0))
    for log, deal in zip(logs, match.deals, strict=False):
        log.dealer, log.hands, log.plays = deal.dealer, deal.hands, deal.plays
    RoundLog.objects.bulk_update(logs, ["dealer", "hands", "plays"])


def table_record(table: Table, names: Names) -> MatchRecord:
    """The table's record. Raises `Conflict` where there is none or it must stay hidden."""
    if table.closed:
        raise Conflict(_("This match has a result but no cards."), "no_cards")
    if not table.is_finished or table.hidden or (table.match and not table.match.is_public):
        message = _("The cards stay hidden until every match that uses them has been played.")
        raise Conflict(message, "hidden")
    return unguarded_record(table, names)


def unguarded_record(table: Table, names: Names) -> MatchRecord:
    """The record of a finished table, for a caller that knows its cards to be public."""
    match, seats, host = match_of(table), seats_of(table), host_of(table)
    deals = []
    for index, deal in enumerate(match.deals):
        by_clock = [each % len(DECK) for each in table.by_clock if each // len(DECK) == index]
        deals.append(DealRecord.of(deal, tuple(by_clock)))
    return MatchRecord(
        target=table.target,
        seats={seat: name_at(seats[seat], names) for seat in SEATS},
        seed=table.seed,
        deals=tuple(deals),
        victory_points=match.victory_points,
        winner=winner_of(table, match) or "",
        forfeit=ForfeitRecord(table.forfeit_seat, "timeout") if table.forfeit_seat else None,
        fair_cards=host.fair_cards(table) if host else None,
        fixed_deals=table.fixed_deals,
    )

"""A stored bot match as a match record."""

from django.utils.translation import gettext as _

from clubs.models import Player
from common.errors import Conflict
from engine import MatchRecord
from engine.record import DealRecord, ForfeitRecord
from games.models import Match


def seated(match: Match) -> dict[str, Player]:
    return {"N": match.ns.a, "E": match.ew.a, "S": match.ns.b, "W": match.ew.b}


def record_of(match: Match, reader: int | None = None) -> MatchRecord:
    """A match's record, for the account `reader` or for anybody.

    Raises `Conflict`, with the reason, where there is none or it must stay hidden.
    """
    if not match.site_deals:
        raise Conflict(_("People played this match with real cards: it has no record."), "no_cards")
    if not match.shows_cards_to(reader):
        if match.cards_are_spent:
            raise Conflict(_("The cards stay hidden until the contest ends."), "hidden")
        message = _("The cards stay hidden until every match that uses them has been played.")
        raise Conflict(message, "hidden")
    return stored_record(match)


def stored_record(match: Match) -> MatchRecord:
    """For a caller that already knows the match to be public."""
    logs = list(match.logs.all())
    if not logs or any(log.hands is None for log in logs):
        raise Conflict(_("This match has a result but no cards."), "no_cards")
    forfeit = ForfeitRecord(match.forfeit_seat, match.forfeit_reason)
    return MatchRecord(
        target=match.target,
        seats={seat: player.name for seat, player in seated(match).items()},
        seed=match.seed or None,
        deals=tuple(
            DealRecord(log.dealer, log.hands or {}, tuple(log.plays or ()), log.points)
            for log in logs
        ),
        victory_points=match.victory_points,
        winner=match.winner,
        forfeit=forfeit if match.forfeit_seat else None,
    )

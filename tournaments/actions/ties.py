"""The organiser's choice among entries that no tie-break can part."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from clubs.models import User
from common.errors import Invalid
from tournaments.actions.settling import requalify, settle
from tournaments.consequences import Consequence
from tournaments.history.loading import History
from tournaments.lock import changing, log
from tournaments.models import Tournament


def order_tie(
    actor: User | None, tournament: Tournament, order: Sequence[int]
) -> list[Consequence]:
    """Put the entries of one tie in order, best first. A bracket already drawn follows."""
    with changing(tournament):
        ties = tournament.rules.ties(History.of(tournament))
        if not any(sorted(tie.entries) == sorted(order) for tie in ties):
            raise Invalid("entries", _("Give each entry of one tie once, best first."))
        others = [old for old in tournament.tie_orders if set(old).isdisjoint(order)]
        tournament.tie_orders = [*others, list(order)]
        also = requalify(tournament) + settle(tournament)
        log(actor, tournament, "order_tie", also=also, entries=list(order))
    return also

"""The refusal of a change to a tournament that is finished."""

from django.utils.translation import gettext as _

from common.errors import Conflict
from tournaments.models import Tournament


def finished_refusal(tournament: Tournament) -> Conflict:
    """It names reopening, where that would work."""
    if tournament.finished_early and not tournament.site_deals:
        message = _(
            "This tournament is finished. An organiser can reopen it from its control page."
        )
    else:
        message = _("This tournament is finished.")
    return Conflict(message, "finished")

"""The refusal of a change to a tournament that is finished."""

from django.utils.translation import gettext as _

from common.errors import Conflict
from tournaments.models import Tournament


def finished_refusal(tournament: Tournament) -> Conflict:
    """The refusal, which names the way to go on if there is one."""
    if tournament.site_deals:
        message = _("This tournament is finished.")
    elif tournament.finished_early:
        message = _(
            "This tournament is finished. An organiser can reopen it from its control page."
        )
    elif "planned_rounds" in tournament.rules.options:
        message = _("This tournament is finished. An organiser can add a round, or clear a result.")
    else:
        message = _("This tournament is finished. An organiser can clear a result to go on.")
    return Conflict(message, "finished")

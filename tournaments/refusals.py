"""The refusals of a change to a tournament or a match that is finished."""

from django.utils.translation import gettext as _

from common.errors import Conflict
from tournaments.models import Tournament


def finished_refusal(tournament: Tournament) -> Conflict:
    """The refusal of a change to a finished tournament. It names the way to go on, if any."""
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


def seed_published_refusal() -> Conflict:
    """The refusal to resume a tournament whose cards anybody can now work out."""
    return Conflict(_("Its seed has been published, so no more cards can be dealt from it."))


def result_in_refusal() -> Conflict:
    """The refusal of a player's change to a match whose result already counts."""
    return Conflict(_("This result is already in. Ask the organiser to correct it."), "stale")

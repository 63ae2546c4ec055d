"""The rules on a contest's options."""

from collections.abc import Collection

from django.utils.translation import gettext as _

from common.errors import Conflict, Invalid
from games.models import BotVersion
from tournaments.models import Tournament


def settle_options(tournament: Tournament) -> None:
    """Clear what does not apply. A contest is unrated, and entered only by a submission."""
    if tournament.rules.takes_submissions:
        tournament.rated = tournament.self_registration = tournament.check_in = False
        if tournament.matches == 1:
            raise Invalid("matches", _("A final needs two matches at least."))
    else:
        tournament.matches, tournament.members_only, tournament.share_source = None, False, False


def follow_changes(tournament: Tournament, changed: Collection[str]) -> None:
    """Refuse a change that would break a promise to the authors, and carry out the others."""
    if "format" in changed and tournament.submissions.exists():
        raise Conflict(_("Bots have been submitted to this contest, so it stays a contest."))
    if "format" in changed and tournament.rules.takes_submissions and tournament.entries.exists():
        raise Conflict(_("The entries would not fit that kind of tournament. Remove them first."))
    if "share_source" in changed and tournament.submissions.exists():
        if tournament.share_source:
            message = _("Authors have submitted on the promise that their source stays private.")
            raise Conflict(message, "promised")
        BotVersion.objects.filter(submission__tournament=tournament).update(shared_with=None)

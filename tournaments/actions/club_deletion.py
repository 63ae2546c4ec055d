"""Deleting a club that was made by mistake."""

from django.db import transaction
from django.utils.translation import gettext as _

from clubs.audit import log
from clubs.models import Club, Team, User
from common.errors import Conflict
from games.models import Match, MatchKind


@transaction.atomic
def delete_club(actor: User, club: Club) -> None:
    """Delete a club that has no tournaments and no results.

    It is for a club made by mistake: one click must not be able to erase years of results.
    """
    # The full lock also holds back a tournament that is being created.
    if not list(Club.objects.select_for_update().filter(pk=club.pk)):
        raise Conflict(_("Someone has just removed it. Reload the page."), "gone")
    played = Match.objects.filter(kind=MatchKind.BOTS, status=Match.Status.FINISHED)
    if played.filter(leg__pairing__round__tournament__club=club).exists():
        raise Conflict(_("Its tournaments are in the bots' records, so this club stays."))
    if club.tournaments.exists() or club.matches.exists():
        raise Conflict(
            _("This club has tournaments, friendlies or imported results. Delete those first.")
        )
    log(None, actor, "delete_club", club, after={"name": club.name})
    Team.objects.filter(a__club=club).delete()
    club.players.update(merged_into=None)
    club.players.all().delete()
    club.delete()

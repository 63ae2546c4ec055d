"""Freeing an author's storage."""

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from clubs import audit
from clubs.models import User
from common.errors import Conflict
from games.bots.queries import teams_of
from games.models import Archive, BotVersion, Match
from tournaments.ladder.standings import ladder_versions
from tournaments.models import Entry, Tournament


@transaction.atomic
def discard_version(actor: User, version: BotVersion) -> None:
    """Delete the files of a version that has nothing left to play. Its results stay."""
    if version.status != BotVersion.Status.READY:
        raise Conflict(_("Only a version that passed its check has files to delete."))
    if ladder_versions().filter(pk=version.pk).exists():
        raise Conflict(_("This version is on the ladder. Upload a newer one, or retire the bot."))
    teams = teams_of(version)
    entries = Entry.objects.filter(team__in=teams, withdrawn=False)
    if entry := entries.exclude(tournament__status=Tournament.Status.FINISHED).first():
        message = _("This version is entered in %(tournament)s, which has not finished.")
        raise Conflict(message % {"tournament": entry.tournament.name})
    matches = Match.objects.filter(Q(ns__in=teams) | Q(ew__in=teams))
    if matches.exclude(status=Match.Status.FINISHED).exists():
        raise Conflict(_("This version still has matches to play."))
    Archive.objects.filter(version=version).delete()
    version.discarded = True
    version.save(update_fields=["discarded"])
    audit.log(None, actor, "discard_version", version)

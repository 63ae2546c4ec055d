"""The field of a bot tournament that is about to start."""

from django.db.models import Q
from django.utils.translation import gettext

from games.bots.playing import absence_of
from games.models import BotVersion
from tournaments.lock import changing
from tournaments.models import Tournament
from tournaments.namesakes import mark_namesakes


def clear_the_field(tournament: Tournament) -> None:
    """Remove the bot entries that withdrew before the start, so that they leave no row."""
    if tournament.for_bots and tournament.entries.filter(withdrawn=True).exists():
        with changing(tournament):
            if tournament.is_open:
                tournament.entries.filter(withdrawn=True).delete()
                mark_namesakes(tournament)


def absent_bots(tournament: Tournament) -> list[tuple[BotVersion, str]]:
    """The entered versions that can no longer be run, each with the reason in words."""
    if not tournament.for_bots:
        return []
    entries = tournament.entries.filter(withdrawn=False)
    entered = Q(player__in=entries.values("team__a")) | Q(player__in=entries.values("team__b"))
    versions = (
        BotVersion.objects.filter(entered).select_related("bot__owner", "player").order_by("pk")
    )
    return [(version, why.text(gettext)) for version in versions if (why := absence_of(version))]

"""The house bots' rows. A migration makes them, so that a new site lists them at once."""

from games.models import BotVersion


def house_version(name: str) -> BotVersion:
    versions = BotVersion.objects.filter(bot__owner=None, bot__name=name)
    return versions.select_related("bot", "player").latest("number")

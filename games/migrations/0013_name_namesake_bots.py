"""Tells bots of the same name apart by their authors, as in `mybot v2 (ada)`, and not by numbers.

Other versions keep the names that their match records already hold.
"""

from collections import Counter

from django.apps.registry import Apps
from django.db import migrations

from common.names import name_key, search_key


def name_bots(apps: Apps, _: object) -> None:
    names = apps.get_model("games.Bot").objects.values_list("name", flat=True)
    uses = Counter(map(name_key, names))
    versions = apps.get_model("games.BotVersion").objects.exclude(bot__owner=None)
    players = apps.get_model("clubs.Player").objects
    rows = versions.values_list("player", "bot__name", "number", "bot__owner__username")
    for player, bot, number, author in list(rows):
        if uses[name_key(bot)] > 1:
            name = f"{bot} v{number} ({author})"
            row = players.filter(pk=player)
            row.update(name=name, key=name_key(name), search=search_key(name))


class Migration(migrations.Migration):
    dependencies = [("games", "0012_seals_and_challenges")]

    operations = [migrations.RunPython(name_bots, migrations.RunPython.noop)]

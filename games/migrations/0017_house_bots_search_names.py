"""Gives the house bots their search names, which were "player object none" or empty."""

from django.apps.registry import Apps
from django.db import migrations

from common.names import search_key


def mend_search_names(apps: Apps, _: object) -> None:
    house = apps.get_model("clubs.Player").objects.filter(kind="bot", bot_version__bot__owner=None)
    for pk, name in list(house.values_list("pk", "name")):
        house.filter(pk=pk).update(search=search_key(name))


class Migration(migrations.Migration):
    dependencies = [("games", "0016_seat_practice_tables"), ("clubs", "0003_search")]

    operations = [migrations.RunPython(mend_search_names, migrations.RunPython.noop)]

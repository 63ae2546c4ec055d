"""Where points rank, a starting score is a number of points, and so a whole one."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models.functions import Ceil


def round_up(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    entries = apps.get_model("tournaments", "Entry").objects
    on_points = entries.filter(tournament__ranking="points", starting_score__gt=0)
    on_points.update(starting_score=Ceil("starting_score"))


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0019_options_declared_once")]

    operations = [migrations.RunPython(round_up, migrations.RunPython.noop)]

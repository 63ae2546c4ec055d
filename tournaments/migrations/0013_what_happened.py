from typing import Any

import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models


def keep_finished_standings(apps: Apps, editor: Any) -> None:
    tournaments = apps.get_model("tournaments", "Tournament").objects
    finished = tournaments.using(editor.connection.alias).filter(status="finished")
    finished.update(keeps_old_standings=True)


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0003_search"),
        ("tournaments", "0012_friendlies"),
    ]

    operations = [
        migrations.AddField(
            model_name="place",
            name="left",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="place",
            name="player",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="clubs.player",
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="keeps_old_standings",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="tournament",
            name="tie_orders",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.RunPython(keep_finished_standings, migrations.RunPython.noop),
    ]

from typing import Any

from django.apps.registry import Apps
from django.db import migrations, models


def mark_bot_matches(apps: Apps, editor: Any) -> None:
    matches = apps.get_model("games", "Match").objects.using(editor.connection.alias)
    matches.filter(kind="bots").update(mode="automatic")


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0003_search"),
        ("games", "0007_review_reduced"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="match",
            name="match_queue",
        ),
        migrations.AddField(
            model_name="match",
            name="mode",
            field=models.CharField(
                choices=[
                    ("table", "At a table, with real cards"),
                    ("online", "Online"),
                    ("automatic", "Played by bots"),
                ],
                default="table",
                max_length=10,
            ),
        ),
        migrations.RunPython(mark_bot_matches, migrations.RunPython.noop),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(fields=["status", "mode", "priority", "id"], name="match_queue"),
        ),
        migrations.AddConstraint(
            model_name="match",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("kind", "bots"), ("mode", "automatic")),
                    models.Q(("kind", "people"), ("mode__in", ["table", "online"])),
                    _connector="OR",
                ),
                name="mode_suits_who_plays",
            ),
        ),
    ]

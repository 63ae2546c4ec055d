from django.db import migrations, models

import games.models.match


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0003_search"),
        ("games", "0008_match_mode"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="match",
            name="match_queue",
        ),
        migrations.AddField(
            model_name="match",
            name="setback",
            field=models.CharField(
                blank=True,
                choices=[
                    ("left", "A worker could not run its bots"),
                    ("lapsed", "Its worker stopped answering"),
                    ("error", "Its worker failed"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="match",
            name="share",
            field=models.CharField(
                blank=True, help_text="Whose turn at the workers it is played in.", max_length=30
            ),
        ),
        migrations.AddField(
            model_name="seatlog",
            name="expires_at",
            field=models.DateTimeField(blank=True, db_index=True, null=True),
        ),
        migrations.AlterField(
            model_name="roundlog",
            name="hands",
            field=games.models.match.HandsField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name="roundlog",
            name="plays",
            field=games.models.match.CardsField(blank=True, null=True),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(
                fields=["status", "mode", "share", "priority", "id"], name="match_queue"
            ),
        ),
    ]

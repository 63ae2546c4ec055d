"""Stores what a bot gained in a month, in place of its rating a month ago. The next fit fills it."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("ratings", "0006_habits_without_legs")]

    operations = [
        migrations.RemoveField(model_name="rating", name="month_ago"),
        migrations.AddField(
            model_name="rating",
            name="month_gain",
            field=models.FloatField(
                blank=True, help_text="In its last 30 days' matches.", null=True
            ),
        ),
    ]

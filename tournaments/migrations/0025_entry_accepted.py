"""Lets a registration wait for an organiser. Those that are stored stand."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0024_fill_payments_and_rules"),
    ]

    operations = [
        migrations.AddField(
            model_name="entry",
            name="accepted",
            field=models.BooleanField(default=True),
        ),
    ]

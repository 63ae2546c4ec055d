"""Payments, turns on the waiting list, shared prizes, and each repeat's own rule."""

import datetime

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

CASCADE, SET_NULL = django.db.models.deletion.CASCADE, django.db.models.deletion.SET_NULL


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0022_results_dated_by_their_evening")]

    operations = [
        migrations.CreateModel(
            name="Payer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField(blank=True)),
                ("contact", models.CharField(blank=True, max_length=200)),
                ("players", models.JSONField(blank=True, default=list, help_text="Their ids.")),
                (
                    "entry",
                    models.OneToOneField(
                        blank=True,
                        null=True,
                        on_delete=SET_NULL,
                        related_name="payer",
                        to="tournaments.entry",
                    ),
                ),
                (
                    "tournament",
                    models.ForeignKey(
                        on_delete=CASCADE, related_name="payers", to="tournaments.tournament"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Payment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("amount", models.DecimalField(decimal_places=2, max_digits=8)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "payer",
                    models.ForeignKey(
                        on_delete=CASCADE, related_name="payments", to="tournaments.payer"
                    ),
                ),
            ],
        ),
        migrations.AddField("entry", "queued", models.PositiveIntegerField(default=0)),
        migrations.AddField("tournament", "shares_prizes", models.BooleanField(default=False)),
        migrations.AddField(
            "repeat",
            "previous",
            models.ForeignKey(
                blank=True,
                null=True,
                on_delete=SET_NULL,
                related_name="+",
                to="tournaments.tournament",
            ),
        ),
        migrations.AddField(
            "repeat", "closes_before", models.BigIntegerField(blank=True, null=True)
        ),
        # The next migration replaces these defaults.
        migrations.AddField(
            "repeat",
            "weekday",
            models.PositiveSmallIntegerField(default=0, help_text="0 is Monday."),
            preserve_default=False,
        ),
        migrations.AddField(
            "repeat",
            "week",
            models.PositiveSmallIntegerField(
                default=1, help_text="Of the month: 1 to 4, or 5 for the last."
            ),
            preserve_default=False,
        ),
        migrations.AddField(
            "repeat", "time", models.TimeField(default=datetime.time()), preserve_default=False
        ),
        migrations.AddField(
            "repeat",
            "stands_for",
            models.DateField(default=datetime.date(2000, 1, 3)),
            preserve_default=False,
        ),
    ]

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import tournaments.models.entry


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0006_friendlies"),
        ("games", "0013_name_namesake_bots"),
        ("tournaments", "0014_contests"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Appointment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("scheduled_at", models.DateTimeField(blank=True, null=True)),
                ("venue", models.CharField(blank=True, max_length=200, verbose_name="venue")),
                ("changes", models.PositiveIntegerField(default=0)),
                ("proposed_by", models.CharField(blank=True, help_text="NS or EW.", max_length=2)),
                ("proposed_at", models.DateTimeField(blank=True, null=True)),
                ("proposed_venue", models.CharField(blank=True, max_length=200)),
                ("reminded_at", models.DateTimeField(blank=True, null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Repeat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "every",
                    models.CharField(
                        choices=[
                            ("week", "Every week"),
                            ("month", "Every month, on the same day of the week"),
                        ],
                        max_length=5,
                    ),
                ),
                ("keeps_entries", models.BooleanField(default=False)),
                ("unplayed", models.PositiveSmallIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Subscription",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("language", models.CharField(max_length=10)),
                (
                    "token",
                    models.CharField(
                        default=tournaments.models.entry.new_token, max_length=32, unique=True
                    ),
                ),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="tournament",
            name="known_tournament_format",
        ),
        migrations.AddField(
            model_name="entry",
            name="shared_contact",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="entry",
            name="takes_reminders",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="round",
            name="ends_on",
            field=models.DateField(blank=True, null=True, verbose_name="last day"),
        ),
        migrations.AddField(
            model_name="round",
            name="starts_on",
            field=models.DateField(blank=True, null=True, verbose_name="first day"),
        ),
        migrations.AddField(
            model_name="tournament",
            name="round_days",
            field=models.PositiveSmallIntegerField(
                default=7, verbose_name="days from one round to the next"
            ),
        ),
        migrations.AddField(
            model_name="tournament",
            name="window_days",
            field=models.PositiveSmallIntegerField(
                blank=True, null=True, verbose_name="days to play a round"
            ),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="format",
            field=models.CharField(
                choices=[
                    ("round_robin", "Round robin"),
                    ("swiss", "Swiss"),
                    ("knockout", "Knockout"),
                    ("pools", "Pools, then knockout"),
                    ("melee", "Mêlée"),
                    ("double_elimination", "Double elimination"),
                    ("contest", "Contest"),
                    ("league", "League"),
                ],
                default="swiss",
                max_length=30,
                verbose_name="format",
            ),
        ),
        migrations.AddConstraint(
            model_name="tournament",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "format__in",
                        ["round_robin", "swiss", "knockout", "pools", "double_elimination"],
                    ),
                    models.Q(("format", "melee"), ("kind", "people")),
                    models.Q(("format", "contest"), ("kind", "bots")),
                    models.Q(("format", "league"), ("kind", "people")),
                    _connector="OR",
                ),
                name="known_tournament_format",
            ),
        ),
        migrations.AddField(
            model_name="appointment",
            name="match",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="appointment",
                to="games.match",
            ),
        ),
        migrations.AddField(
            model_name="repeat",
            name="tournament",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="repeat",
                to="tournaments.tournament",
            ),
        ),
        migrations.AddField(
            model_name="subscription",
            name="user",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="subscription",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
    ]

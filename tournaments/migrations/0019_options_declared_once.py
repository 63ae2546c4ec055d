from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0018_one_rule_for_standings"),
    ]

    operations = [
        migrations.AlterField(
            model_name="tournament",
            name="affiliation_best",
            field=models.PositiveSmallIntegerField(default=3),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="bye_points",
            field=models.PositiveSmallIntegerField(default=33),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="capacity",
            field=models.PositiveSmallIntegerField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="check_in",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="consolation",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="currency",
            field=models.CharField(blank=True, default="€", max_length=8),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="deals_per_match",
            field=models.PositiveSmallIntegerField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="description",
            field=models.TextField(blank=True),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="double",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="entries_close_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="fee",
            field=models.DecimalField(blank=True, decimal_places=2, max_digits=8, null=True),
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
            ),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="keep_apart",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="kind",
            field=models.CharField(
                choices=[("people", "People"), ("bots", "Bots")], default="people", max_length=10
            ),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="matches",
            field=models.PositiveIntegerField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="matches_per_pairing",
            field=models.PositiveSmallIntegerField(default=1),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="members_only",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="mode",
            field=models.CharField(
                choices=[("table", "At a table, with real cards"), ("online", "Online")],
                default="table",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="name",
            field=models.CharField(max_length=100),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="planned_rounds",
            field=models.PositiveSmallIntegerField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="pools",
            field=models.PositiveSmallIntegerField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="qualifiers",
            field=models.PositiveSmallIntegerField(default=2),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="ranking",
            field=models.CharField(
                choices=[
                    ("wins", "Matches won"),
                    ("points", "Total points"),
                    ("field", "Matchpoints against the field (online)"),
                ],
                default="wins",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="rated",
            field=models.BooleanField(default=True),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="round_days",
            field=models.PositiveSmallIntegerField(default=7),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="round_minutes",
            field=models.PositiveSmallIntegerField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="seconds_per_card",
            field=models.PositiveSmallIntegerField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="seeding",
            field=models.CharField(
                choices=[("rating", "By rating"), ("lot", "By lot"), ("hand", "By hand")],
                default="rating",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="self_registration",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="share_source",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="starts_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="target",
            field=models.PositiveSmallIntegerField(default=5),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="third_place",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="tiebreaks",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="venue",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AlterField(
            model_name="tournament",
            name="window_days",
            field=models.PositiveSmallIntegerField(blank=True, null=True),
        ),
    ]

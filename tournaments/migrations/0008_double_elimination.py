from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0003_search"),
        ("tournaments", "0007_longer_format_names"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="tournament",
            name="known_tournament_format",
        ),
        migrations.AlterField(
            model_name="pairing",
            name="stage",
            field=models.CharField(
                choices=[
                    ("main", "Main draw"),
                    ("pool", "Pools"),
                    ("third_place", "Third place"),
                    ("consolation", "Consolation"),
                    ("winners", "Winners’ bracket"),
                    ("losers", "Losers’ bracket"),
                    ("grand_final", "Grand final"),
                ],
                default="main",
                max_length=12,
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
                    _connector="OR",
                ),
                name="known_tournament_format",
            ),
        ),
    ]

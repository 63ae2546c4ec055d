"""Says whether a seat is taken, and who has held a seat for a set of cards."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0017_house_bots_search_names"),
    ]

    operations = [
        migrations.AddField(
            model_name="seat",
            name="handed_over",
            field=models.PositiveIntegerField(default=0, help_text="How many times."),
        ),
        migrations.AddField(
            model_name="seat",
            name="taken",
            field=models.BooleanField(default=True, help_text="A person or a bot holds it."),
        ),
        migrations.CreateModel(
            name="Holder",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("seed", models.CharField(max_length=128)),
                ("mark", models.CharField(max_length=40)),
                (
                    "seat",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="holders",
                        to="games.seat",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("seed", "mark"), name="one_seat_a_holder")
                ],
            },
        ),
    ]

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0006_entry_namesake"),
    ]

    operations = [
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
                ],
                default="swiss",
                max_length=30,
                verbose_name="format",
            ),
        ),
    ]

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0020_whole_starting_points")]

    operations = [
        migrations.AddField(
            model_name="tournament",
            name="keeps_last_round",
            field=models.BooleanField(default=False),
        ),
    ]

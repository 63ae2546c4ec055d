from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0017_online_tournaments"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="tournament",
            name="keeps_old_standings",
        ),
    ]

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0005_mail"),
    ]

    operations = [
        migrations.AddField(
            model_name="club",
            name="friendlies",
            field=models.CharField(
                choices=[
                    ("confirmed", "Once an opponent or an organiser confirms them"),
                    ("at_once", "At once"),
                    ("never", "Never"),
                ],
                default="confirmed",
                max_length=10,
                verbose_name="friendlies count for the ratings",
            ),
        ),
    ]

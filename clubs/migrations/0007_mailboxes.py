import django.db.models.deletion
import django.utils.timezone
from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

import clubs.models


def vouch_for_accounts_that_admins_made(
    apps: Apps, schema_editor: BaseDatabaseSchemaEditor
) -> None:
    made = apps.get_model("clubs", "AuditEvent").objects.using(schema_editor.connection.alias)
    made = made.filter(verb="create_account").exclude(actor=None)
    accounts = apps.get_model("clubs", "User").objects.using(schema_editor.connection.alias)
    for subject in made.values_list("subject", flat=True):
        accounts.filter(pk=subject.partition(":")[2], is_active=True).update(vouched=True)


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0006_friendlies"),
    ]

    operations = [
        migrations.CreateModel(
            name="Mailbox",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                (
                    "token",
                    models.CharField(default=clubs.models.new_secret, max_length=40, unique=True),
                ),
                ("stopped", models.BooleanField(default=False)),
            ],
            options={
                "verbose_name_plural": "mailboxes",
            },
        ),
        migrations.AddField(
            model_name="mail",
            name="covers",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="mail",
            name="failure",
            field=models.CharField(blank=True, max_length=60),
        ),
        migrations.AddField(
            model_name="mail",
            name="link",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="clubs.accountlink",
            ),
        ),
        migrations.AddField(
            model_name="mail",
            name="topic",
            field=models.CharField(blank=True, db_index=True, max_length=50),
        ),
        migrations.AddField(
            model_name="mail",
            name="unvouched",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="vouched",
            field=models.BooleanField(
                default=False,
                help_text="An admin knows its owner, so its clubs' mail is not held back.",
            ),
        ),
        migrations.AlterField(
            model_name="mail",
            name="created_at",
            field=models.DateTimeField(db_index=True, default=django.utils.timezone.now),
        ),
        migrations.AddField(
            model_name="mail",
            name="mailbox",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="clubs.mailbox",
            ),
        ),
        migrations.RunPython(vouch_for_accounts_that_admins_made, migrations.RunPython.noop),
    ]

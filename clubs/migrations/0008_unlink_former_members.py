"""An account that has left a club is unlinked from its player there."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import Exists, OuterRef


def unlink_former_members(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    memberships = apps.get_model("clubs", "Membership").objects
    still_in = memberships.filter(user=OuterRef("user"), club=OuterRef("club"))
    linked = apps.get_model("clubs", "Player").objects.filter(kind="person", user__isnull=False)
    linked.filter(~Exists(still_in)).update(user=None)


class Migration(migrations.Migration):
    dependencies = [("clubs", "0007_mailboxes")]

    operations = [migrations.RunPython(unlink_former_members, migrations.RunPython.noop)]

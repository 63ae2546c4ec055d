from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def number_entries(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """Number each tournament's entries from 1, in the order in which they entered."""
    entry_model = apps.get_model("tournaments", "Entry")
    last: dict[int, int] = {}
    entries = list(entry_model.objects.only("tournament").order_by("pk"))
    for entry in entries:
        entry.number = last[entry.tournament_id] = last.get(entry.tournament_id, 0) + 1
    entry_model.objects.bulk_update(entries, ["number"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0010_desk")]

    operations = [migrations.RunPython(number_entries, migrations.RunPython.noop)]

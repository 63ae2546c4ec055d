"""Drops the last part of the stored habits: the half-rated duplicates, which people never have."""

from typing import Any

from django.db import migrations


def drop_first_legs(apps: Any, schema_editor: Any) -> None:
    for model, field in ("Pool", "habits"), ("Step", "habits_before"):
        rows = apps.get_model("ratings", model).objects.using(schema_editor.connection.alias)
        for pk, habits in list(rows.values_list("pk", field)):
            if habits:
                rows.filter(pk=pk).update(**{field: habits[:3]})


class Migration(migrations.Migration):
    dependencies = [("ratings", "0005_refit_bots")]

    operations = [migrations.RunPython(drop_first_legs, migrations.RunPython.noop)]

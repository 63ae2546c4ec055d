"""Has the workers fit the bots' pool jointly. The filter's ratings show until they have."""

from typing import Any

from django.db import migrations


def refit_bots(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    pools = apps.get_model("ratings", "Pool").objects.using(database).filter(club=None)
    steps = apps.get_model("ratings", "Step").objects.using(database).filter(pool__in=pools)
    apps.get_model("ratings", "RatingChange").objects.using(database).filter(
        step__in=steps
    ).delete()
    steps.only("id").delete()
    pools.update(behind=True, long_replay=False, habits=None)


class Migration(migrations.Migration):
    dependencies = [("ratings", "0004_joint_fit")]

    operations = [migrations.RunPython(refit_bots, migrations.RunPython.noop)]

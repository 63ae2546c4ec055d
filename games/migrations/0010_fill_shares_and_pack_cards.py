from typing import Any

from django.apps.registry import Apps
from django.db import migrations, transaction

LADDER = 10
AT_ONCE = 2000


def fill_queue(apps: Apps, editor: Any) -> None:
    """Give each unplayed bot match its share, and the setback that its error's wording tells."""
    matches = apps.get_model("games", "Match").objects.using(editor.connection.alias)
    unplayed = matches.filter(mode="automatic").exclude(status="finished")
    for club in set(unplayed.exclude(club=None).values_list("club", flat=True)):
        unplayed.filter(club=club).update(share=f"club:{club}")
    unplayed.filter(club=None, priority=LADDER).update(share="ladder:")
    unplayed.exclude(error="").update(setback="error")
    unplayed.filter(error="The worker stopped answering.").update(setback="lapsed")
    unplayed.filter(error__startswith="Left by a worker on ").update(setback="left")


def pack_cards(apps: Apps, editor: Any) -> None:
    """Write each deal's cards again. The fields read either form, so this can stop and resume."""
    connection, deal = editor.connection, apps.get_model("games", "RoundLog")
    hands, plays = (deal._meta.get_field(name).get_db_prep_save for name in ("hands", "plays"))
    deals = deal.objects.using(connection.alias).filter(hands__isnull=False).order_by("id")
    last = 0
    while rows := list(deals.filter(id__gt=last).values_list("id", "hands", "plays")[:AT_ONCE]):
        with transaction.atomic(connection.alias), connection.cursor() as cursor:
            cursor.executemany(
                "UPDATE games_roundlog SET hands = %s, plays = %s WHERE id = %s",
                [(hands(h, connection), plays(p, connection), pk) for pk, h, p in rows],
            )
        last = rows[-1][0]
    # SQLite never fills the gaps that rows leave when they shrink.
    if last and connection.vendor == "sqlite" and not connection.in_atomic_block:
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")


class Migration(migrations.Migration):
    atomic = False

    dependencies = [("games", "0009_shares_and_packed_cards")]

    operations = [
        migrations.RunPython(fill_queue, migrations.RunPython.noop),
        migrations.RunPython(pack_cards, migrations.RunPython.noop),
    ]

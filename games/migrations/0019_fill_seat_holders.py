"""A tournament's seat at which nobody sits is not taken. The others are their players'."""

from typing import Any

from django.db import migrations
from django.db.models import Q


def fill_holders(apps: Any, schema_editor: Any) -> None:
    database, holder = schema_editor.connection.alias, apps.get_model("games", "Holder")
    seats = apps.get_model("games", "Seat").objects.using(database).filter(table__host="tournament")
    seats.filter(arrived=False).update(taken=False)
    held = seats.filter(taken=True, table__hidden=True, player__isnull=False).order_by("pk")
    rows = [
        holder(seat_id=seat, seed=seed, mark=f"player {player}")
        for seat, seed, player in held.values_list("pk", "table__seed", "player")
    ]
    holder.objects.using(database).bulk_create(rows, ignore_conflicts=True)


def rate_walkouts(apps: Any, schema_editor: Any) -> None:
    """Have the ratings worked out again from each club's first forfeit of a started table."""
    database = schema_editor.connection.alias
    matches = apps.get_model("games", "Match").objects.using(database)
    left = matches.filter(table__turn__gt="", forfeit__in=["NS", "EW"])
    pools = apps.get_model("ratings", "Pool").objects.using(database)
    for club, played_at in left.values_list("club", "played_at"):
        later = Q(stale_from=None) | Q(stale_from__gt=played_at)
        pools.filter(later, club=club).update(behind=True, stale_from=played_at)


class Migration(migrations.Migration):
    dependencies = [("games", "0018_seat_holders"), ("ratings", "0006_habits_without_legs")]

    operations = [
        migrations.RunPython(fill_holders, migrations.RunPython.noop),
        migrations.RunPython(rate_walkouts, migrations.RunPython.noop),
    ]

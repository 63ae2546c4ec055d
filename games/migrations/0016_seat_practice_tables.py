from typing import Any

from django.apps.registry import Apps
from django.db import migrations

from engine import SEATS, Match


def seat_practice_tables(apps: Apps, editor: Any) -> None:
    Table, Seat = apps.get_model("games", "Table"), apps.get_model("games", "Seat")
    for table in Table.objects.all():
        match = Match(table.seed, table.target)
        for card in table.plays.split():
            match.play(card)
        table.status, table.turn = "finished" if match.is_over else "playing", match.turn
        table.ns_score, table.ew_score = match.victory_points["NS"], match.victory_points["EW"]
        table.save()
        bots = [Seat(table=table, seat=seat, bot=table.bot) for seat in SEATS if seat != "S"]
        visitor = Seat(table=table, seat="S", user_id=table.user_id, token=str(table.pk))
        Seat.objects.bulk_create([*bots, visitor])


class Migration(migrations.Migration):
    dependencies = [("games", "0015_online_tables")]

    operations = [migrations.RunPython(seat_practice_tables, migrations.RunPython.noop)]

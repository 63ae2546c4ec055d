"""Each paid mark becomes a payment of the fee, and each repeat takes its rule from its evening."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def record_payments(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """A payment is dated by the log's line that marked it, or else by the one that entered it."""
    times = {}
    events = apps.get_model("clubs", "AuditEvent").objects.order_by("pk")
    for event in events.filter(verb__in=["add_entries", "update_entry"]).iterator():
        after = event.after or {}
        if event.verb == "add_entries":
            times.update({f"entry:{pk}": event.at for pk in after.get("entries", ())})
        elif after.get("paid"):
            times[event.subject] = event.at
    entries, payers = (apps.get_model("tournaments", name).objects for name in ("Entry", "Payer"))
    marked = entries.filter(paid=True, tournament__fee__gt=0).select_related("tournament")
    for entry in marked.order_by("pk"):
        tournament = entry.tournament
        at = times.get(f"entry:{entry.pk}", tournament.created_at)
        payer = payers.create(tournament=tournament, entry=entry)
        payer.payments.create(amount=tournament.fee, at=at)
    entries.filter(waiting=True).update(queued=1)


def store_rules(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for repeat in apps.get_model("tournaments", "Repeat").objects.all():
        tournament = repeat.tournament
        zone = ZoneInfo(tournament.club.time_zone)
        start = (tournament.starts_at or tournament.created_at).astimezone(zone)
        repeat.weekday, repeat.week = start.weekday(), (start.day + 6) // 7
        repeat.time, repeat.stands_for = start.time(), start.date()
        if tournament.starts_at and tournament.entries_close_at:
            lead = start - tournament.entries_close_at.astimezone(zone)
            repeat.closes_before = lead // timedelta(minutes=1)
        repeat.save()


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0023_payments_and_rules")]

    operations = [
        migrations.RunPython(record_payments, migrations.RunPython.noop),
        migrations.RunPython(store_rules, migrations.RunPython.noop),
    ]

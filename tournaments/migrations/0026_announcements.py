import hashlib
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def fingerprint_of(match: Any) -> str:
    """Of its time and place, by the rule of this version."""
    round, agreed = match.leg.pairing.round, getattr(match, "appointment", None)
    tournament, first, last = round.tournament, round.starts_on, round.ends_on
    start = agreed and agreed.scheduled_at
    if not start and tournament.starts_at and first and first == last:
        zone = ZoneInfo(tournament.club.time_zone)
        start = datetime.combine(first, tournament.starts_at.astimezone(zone).time(), zone)
    when = start.timestamp() if start else f"{first}/{last}" if first and last else ""
    venue = (agreed and agreed.venue) or tournament.venue
    is_off = match.forfeit or (tournament.status == "finished" and match.status != "finished")
    digest = hashlib.sha256(f"{when} {venue}".encode()).hexdigest()[:16]
    return f"off:{digest}" if is_off else digest


def note_what_stands(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Take each match as told already, and raise its sequence, since it may have moved unsaid."""
    Announcement = apps.get_model("tournaments", "Announcement")
    alias = schema_editor.connection.alias
    dated = models.Q(leg__pairing__round__starts_on__isnull=False) | models.Q(
        appointment__isnull=False
    )
    matches = apps.get_model("games", "Match").objects.using(alias).filter(dated, leg__isnull=False)
    matches = matches.select_related("appointment", "leg__pairing__round__tournament__club")
    Announcement.objects.using(alias).bulk_create(
        Announcement(
            tournament_id=match.leg.pairing.round.tournament_id,
            match_id=match.pk,
            entries=[place.entry_id for place in match.leg.pairing.places.all()],
            fingerprint=fingerprint_of(match),
            sequence=1 + (match.appointment.changes if hasattr(match, "appointment") else 0),
        )
        for match in matches.prefetch_related("leg__pairing__places").iterator(chunk_size=500)
    )


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0017_house_bots_search_names"),
        ("tournaments", "0025_entry_accepted"),
    ]

    operations = [
        migrations.CreateModel(
            name="Announcement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entries", models.JSONField(blank=True, default=list)),
                (
                    "fingerprint",
                    models.CharField(blank=True, help_text="Of its time and place.", max_length=20),
                ),
                ("sequence", models.PositiveIntegerField(default=0)),
                (
                    "match",
                    models.OneToOneField(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="announcement",
                        to="games.match",
                    ),
                ),
                (
                    "tournament",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="announcements",
                        to="tournaments.tournament",
                    ),
                ),
            ],
        ),
        migrations.RunPython(note_what_stands, migrations.RunPython.noop),
        migrations.RemoveField(
            model_name="appointment",
            name="changes",
        ),
    ]

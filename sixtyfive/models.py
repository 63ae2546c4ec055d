"""The tables that belong to the site as a whole."""

from datetime import timedelta

from django.db import models
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Heartbeat(models.Model):
    """The last sign of life of a worker or a scheduler, on whatever machine it runs."""

    EVERY = timedelta(seconds=15)

    class Role(models.TextChoices):
        WORKER = "worker", _("Worker")
        SCHEDULER = "scheduler", _("Scheduler")

    role = models.CharField(max_length=20, choices=Role)
    name = models.CharField(max_length=300)
    seen_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["role", "name"], name="one_heartbeat_each")]

    def __str__(self) -> str:
        return f"{self.role} {self.name}"

    @classmethod
    def alive(cls) -> models.QuerySet["Heartbeat"]:
        """The recent heartbeats, by the database's clock, since machines' own may disagree."""
        return cls.objects.filter(seen_at__gt=Now() - 3 * cls.EVERY)


class BackupLog(models.Model):
    """A backup that was made, wherever its file went."""

    made_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.made_at.isoformat()


class Receipt(models.Model):
    """The answer to a form, kept for a while in case the browser sends that form again."""

    form = models.CharField(max_length=64, primary_key=True, help_text="A digest of what was sent.")
    browser = models.CharField(max_length=64, db_index=True, blank=True)
    location = models.TextField(blank=True, help_text="Empty until the form has acted.")
    cookies = models.JSONField(default=list)
    sent_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.sent_at.isoformat()

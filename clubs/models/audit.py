"""The audit log."""

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils import timezone

from clubs.models.club import Club
from clubs.models.user import User


class AuditEvent(models.Model):
    """Who changed what. No actor means the site itself, or the holder of a private link."""

    club = models.ForeignKey(Club, models.CASCADE, null=True, blank=True, related_name="events")
    actor = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    verb = models.CharField(max_length=40)
    subject = models.CharField(max_length=60, db_index=True, help_text="Such as match:12.")
    before = models.JSONField(null=True, blank=True, encoder=DjangoJSONEncoder)
    after = models.JSONField(null=True, blank=True, encoder=DjangoJSONEncoder)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(name="events_of_club", fields=["club", "-id"])]

    def __str__(self) -> str:
        return f"{self.verb} {self.subject}"

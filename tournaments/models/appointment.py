"""When a tournament's match is to be played."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from games.models import Match


class Appointment(models.Model):
    """When and where a tournament's match is to be played. A match has one once somebody says."""

    match = models.OneToOneField(Match, models.CASCADE, related_name="appointment")
    scheduled_at = models.DateTimeField(null=True, blank=True)
    venue = models.CharField(_("venue"), max_length=200, blank=True)
    # How many times it has moved, by which a calendar tells the newer event from the older.
    changes = models.PositiveIntegerField(default=0)

    # One side's proposal, which takes effect when the other side makes the same.
    proposed_by = models.CharField(max_length=2, blank=True, help_text="NS or EW.")
    proposed_at = models.DateTimeField(null=True, blank=True)
    proposed_venue = models.CharField(max_length=200, blank=True)

    reminded_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"Appointment of match {self.match_id}"

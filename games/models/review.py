"""A review of a match by `expert`."""

from django.db import models
from django.utils import timezone

from games.models.match import Match
from games.models.table import Table


class Review(models.Model):
    """What `expert` thinks of each card of a match. While pending, the row is its queue item."""

    class Status(models.TextChoices):
        PENDING = "pending"
        FINISHED = "finished"
        FAILED = "failed"

    # It is of a match, or of an online table that made none.
    match = models.OneToOneField(
        Match, models.CASCADE, null=True, blank=True, related_name="review"
    )
    table = models.OneToOneField(
        Table, models.CASCADE, null=True, blank=True, related_name="review"
    )
    match_revision = models.PositiveIntegerField()
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING, db_index=True)
    deals = models.JSONField(default=list, help_text="For each deal done, a verdict per card.")
    reduced = models.BooleanField(
        default=False, help_text="A worker without numba had a part in it."
    )
    attempts = models.PositiveSmallIntegerField(default=0)
    lease_until = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Review of match {self.match_id}" if self.match_id else "Review of a table"

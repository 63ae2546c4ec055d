"""The record of two players merged, from which the merge can be undone."""

from django.db import models
from django.utils import timezone

from clubs.models import Player


class Merge(models.Model):
    """What moved when one player was merged into another. Undoing it deletes this row."""

    source = models.OneToOneField(Player, models.CASCADE, related_name="merge")
    target = models.ForeignKey(Player, models.CASCADE, related_name="+")
    entries = models.JSONField(default=list)
    matches = models.JSONField(default=list)
    kept_matches = models.JSONField(
        default=list, help_text="Matches of those entries that the target had played itself."
    )
    moved_account = models.BigIntegerField(null=True, blank=True)
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Player {self.source_id} into {self.target_id}"

"""Imports of past results, and the matches that each one added."""

from django.db import models
from django.utils import timezone

from clubs.models import Club
from games.models import Match


class HistoryImport(models.Model):
    """One file of past results, remembered so that it can be recognised and taken back."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="history_imports")
    digest = models.CharField(max_length=64, help_text="Of its results, however they were saved.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_import_per_file", fields=["club", "digest"])
        ]

    def __str__(self) -> str:
        return f"Import {self.pk}"


class ImportedMatch(models.Model):
    source = models.ForeignKey(HistoryImport, models.CASCADE, related_name="rows")
    match = models.OneToOneField(Match, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"Match {self.match_id} of import {self.source_id}"

"""How a club reads the columns of its lists."""

from django.db import models

from clubs.models.club import Club


class SavedColumns(models.Model):
    """The roles that a club's organiser gave to the columns under one header."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="saved_columns")
    kind = models.CharField(max_length=10, help_text="What was imported, such as results.")
    header = models.CharField(max_length=64, help_text="A digest, so that it holds no name.")
    columns = models.JSONField()

    class Meta:
        verbose_name_plural = "saved columns"
        constraints = [
            models.UniqueConstraint(name="columns_saved_once", fields=["club", "kind", "header"])
        ]

    def __str__(self) -> str:
        return f"Columns {self.pk}"

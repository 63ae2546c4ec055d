"""The rule by which a tournament is copied each time that it is over."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from tournaments.models.tournament import Tournament


class Repeat(models.Model):
    """Has a tournament copied once it is over. It then passes to the copy."""

    class Every(models.TextChoices):
        WEEK = "week", _("Every week")
        MONTH = "month", _("Every month, on the same day of the week")

    tournament = models.OneToOneField(Tournament, models.CASCADE, related_name="repeat")
    every = models.CharField(max_length=5, choices=Every)
    keeps_entries = models.BooleanField(default=False)
    # How many in a row have been copied without being played.
    unplayed = models.PositiveSmallIntegerField(default=0)

    def __str__(self) -> str:
        return f"Repeat of tournament {self.tournament_id}"

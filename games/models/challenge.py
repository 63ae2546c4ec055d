"""A challenge: the matches that an author asks for against another bot."""

from django.db import models
from django.utils import timezone

from games.models.bot import BotVersion
from games.models.match import Match


class Challenge(models.Model):
    """Rated matches that an author asked for, between a version of theirs and any other."""

    challenger = models.ForeignKey(BotVersion, models.CASCADE, related_name="challenges")
    opponent = models.ForeignKey(BotVersion, models.CASCADE, related_name="+")
    matches = models.ManyToManyField(Match, related_name="challenges")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Challenge {self.pk}"

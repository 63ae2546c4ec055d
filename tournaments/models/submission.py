"""A bot submitted to a contest."""

from django.db import models

from games.models import BotVersion
from tournaments.models.tournament import Tournament


class Submission(models.Model):
    """One version that an author sent to a contest. All of an author's belong to one sealed bot."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="submissions")
    version = models.OneToOneField(BotVersion, models.CASCADE, related_name="submission")
    digest = models.CharField(max_length=64, help_text="The same for identical files.")
    imports_house_bot = models.BooleanField(default=False)
    pending = models.BooleanField(
        default=True, db_index=True, help_text="The contest has yet to act on its check."
    )

    def __str__(self) -> str:
        return f"Submission of version {self.version_id}"

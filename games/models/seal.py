"""The seal that keeps a contest's match from the public."""

from django.db import models

from clubs.models import User
from games.models.match import Match


class Seal(models.Model):
    """Keeps a match from the public for as long as the row exists.

    With a `reader`, nobody else can know of the match. Without one, anybody can read its result,
    and nobody its cards or its logs.
    """

    match = models.OneToOneField(Match, models.CASCADE, related_name="seal")
    reader = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")

    def __str__(self) -> str:
        return f"Seal of match {self.match_id}"

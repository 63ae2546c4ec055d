"""A friendly: a club's match outside any tournament."""

from django.db import models
from django.urls import reverse

from clubs.models import User
from games.models import Match
from tournaments.models.entry import new_token


class Friendly(models.Model):
    """A match outside any tournament. Until it is confirmed, its score is a `Report`."""

    match = models.OneToOneField(Match, models.CASCADE, related_name="friendly")
    recorded_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    # The secret of the link that confirms it. The recorder shows it again, so it is not hashed.
    token = models.CharField(max_length=32, unique=True, default=new_token)

    class Meta:
        verbose_name_plural = "friendlies"

    def __str__(self) -> str:
        return f"Friendly match {self.match_id}"

    @property
    def private_path(self) -> str:
        return reverse("friendly-link", args=[self.token])

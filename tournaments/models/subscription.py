"""An account's request for mail about its matches."""

from django.db import models
from django.urls import reverse

from clubs.models import User
from tournaments.models.entry import new_token


class Subscription(models.Model):
    """An account's wish for mail when one of its matches is scheduled or awaits it."""

    user = models.OneToOneField(User, models.CASCADE, related_name="subscription")
    language = models.CharField(max_length=10)
    # The secret of the link, in every mail, that stops them.
    token = models.CharField(max_length=32, unique=True, default=new_token)

    def __str__(self) -> str:
        return f"Subscription of account {self.user_id}"

    @property
    def stop_path(self) -> str:
        return reverse("mail-stop", args=[self.token])

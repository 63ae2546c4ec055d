"""The counts behind the limits on attempts."""

from django.db import models


class ThrottleCount(models.Model):
    """How often someone has done a limited thing. The key is a digest, and shows no address."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveIntegerField(default=0)
    until = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.count} until {self.until}"

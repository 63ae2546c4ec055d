"""The queue of mail to send."""

from django.db import models
from django.utils import timezone


class Mail(models.Model):
    """A message that waits for a worker. Once it is sent, its address and text are erased."""

    # Two mails with one key are the same mail, which is sent once.
    key = models.CharField(max_length=200, unique=True)
    about = models.CharField(max_length=50, help_text="Such as entry:12, as in the audit log.")
    to = models.CharField(max_length=254, blank=True)
    subject = models.TextField(blank=True)
    body = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    # Empty from the moment that a worker takes it.
    due_at = models.DateTimeField(null=True, blank=True, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)

    def __str__(self) -> str:
        return f"Mail about {self.about}"

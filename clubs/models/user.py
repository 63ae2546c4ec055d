"""An account and its API token."""

import hashlib
from typing import Any

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone

from common.names import name_key


class User(AbstractUser):
    """An account. A site admin is a superuser; every other role is a `Membership`."""

    # User names are compared by this key, because phones capitalise what is typed and SQLite
    # ignores case only in ASCII.
    key = models.TextField(editable=False, default="", help_text="The user name as it is compared.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_account_per_name", fields=["key"], condition=~models.Q(key="")
            )
        ]

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.key = name_key(self.username)
        super().save(*args, **kwargs)

    @classmethod
    def named(cls, username: str) -> "User | None":
        return cls.objects.exclude(key="").filter(key=name_key(username)).first()


class ApiToken(models.Model):
    """An account's API token.

    Only its digest is kept, so that a leaked database or backup lets nobody in.
    """

    user = models.OneToOneField(User, models.CASCADE, related_name="api_token")
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Token of {self.user}"

    @staticmethod
    def digest_of(token: str) -> str:
        return hashlib.sha256(token.encode()).hexdigest()

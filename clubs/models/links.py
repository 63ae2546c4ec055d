"""Secret links. Deleting a row revokes its link."""

import secrets

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from clubs.models.club import Club, Membership
from clubs.models.player import Player
from clubs.models.user import User


def new_secret() -> str:
    """Make a secret of 160 random bits.

    It has only letters and digits, so that a double click selects all of it.
    """
    return secrets.token_hex(20)


class AccountLink(models.Model):
    """A one-time link that sets its user's password, or with no user, creates the first admin."""

    user = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="links")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Link of {self.user or 'the first admin'}"


class Invitation(models.Model):
    """A link by which an account joins a club, and is linked to `player` if there is one."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="invitations")
    role = models.CharField(_("role"), max_length=10, choices=Membership.Role)
    player = models.ForeignKey(
        Player, models.CASCADE, null=True, blank=True, related_name="invitations"
    )
    # The token is stored whole, and not as a digest, because organisers show the link again.
    token = models.CharField(max_length=40, unique=True, default=new_secret)
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="invitation_to_a_known_role", condition=Q(role__in=["organiser", "member"])
            )
        ]

    def __str__(self) -> str:
        return f"Invitation {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("invitation", args=[self.token])

    @property
    def single_use(self) -> bool:
        """Whether the link works only once. Only a plain member's link may be shared around."""
        return self.role == Membership.Role.ORGANISER or self.player_id is not None

"""A club and its members."""

from zoneinfo import ZoneInfo

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from clubs.models.search import SearchField
from clubs.models.user import User


class Club(models.Model):
    class NameDisplay(models.TextChoices):
        FULL = "full", _("Full names")
        INITIALS = "initials", _("Initials")
        HIDDEN = "hidden", _("No names")

    class Friendlies(models.TextChoices):
        ONCE_CONFIRMED = "confirmed", _("Once an opponent or an organiser confirms them")
        AT_ONCE = "at_once", _("At once")
        NEVER = "never", _("Never")

    name = models.CharField(_("name"), max_length=100)
    search = SearchField(editable=False, default="")
    time_zone = models.CharField(_("time zone"), max_length=64, default="UTC")
    name_display = models.CharField(
        _("visitors see"), max_length=10, choices=NameDisplay, default=NameDisplay.FULL
    )
    indexable = models.BooleanField(_("let search engines list pages with names"), default=False)
    friendlies = models.CharField(
        _("friendlies count for the ratings"),
        max_length=10,
        choices=Friendlies,
        default=Friendlies.ONCE_CONFIRMED,
    )
    created_at = models.DateTimeField(default=timezone.now)
    changed_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.CheckConstraint(name="club_has_name", condition=~models.Q(name=""))]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("club", args=[self.pk])

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    def touch(self) -> None:
        """Outdate the cached pages that show this club's names."""
        self.save(update_fields=["changed_at"])


class Membership(models.Model):
    class Role(models.TextChoices):
        ORGANISER = "organiser", _("Organiser")
        MEMBER = "member", _("Member")

    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    club = models.ForeignKey(Club, models.CASCADE, related_name="memberships")
    role = models.CharField(_("role"), max_length=10, choices=Role)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_role_per_club", fields=["user", "club"]),
            models.CheckConstraint(
                name="known_role", condition=models.Q(role__in=["organiser", "member"])
            ),
        ]

    def __str__(self) -> str:
        return f"{self.user}, {self.role} of {self.club}"

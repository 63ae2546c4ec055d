"""Bots, and the versions that their authors upload."""

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from clubs.models import Club, Player, User
from common.names import bot_name


class Bot(models.Model):
    """A name and its versions. A house bot has no owner."""

    owner = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="bots")
    name = models.CharField(_("name"), max_length=40)
    open_to_partners = models.BooleanField(_("open to other authors as a partner"), default=False)
    retired = models.BooleanField(default=False)
    disabled = models.BooleanField(default=False)
    sealed = models.BooleanField(default=False, help_text="It is in a contest that has not ended.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_bot_per_name", fields=["owner", "name"]),
            models.UniqueConstraint(
                name="one_house_bot_per_name", fields=["name"], condition=models.Q(owner=None)
            ),
        ]

    def __str__(self) -> str:
        return bot_name(self.name, self.author)

    def get_absolute_url(self) -> str:
        return reverse("bot", args=[self.pk])

    @property
    def author(self) -> str | None:
        return self.owner.username if self.owner else None

    @property
    def is_house(self) -> bool:
        return self.owner_id is None

    @property
    def is_active(self) -> bool:
        return not (self.retired or self.disabled)


class BotVersion(models.Model):
    class Status(models.TextChoices):
        CHECKING = "checking", _("Being checked")
        READY = "ready", _("Ready")
        REJECTED = "rejected", _("Rejected")

    bot = models.ForeignKey(Bot, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    player = models.OneToOneField(Player, models.PROTECT, related_name="bot_version")
    status = models.CharField(max_length=10, choices=Status, default=Status.CHECKING)
    discarded = models.BooleanField(default=False, help_text="Its author deleted its files.")
    benched = models.BooleanField(default=False, help_text="Its author chose an earlier version.")
    shared_with = models.ForeignKey(
        Club,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="Its organisers may read this version's files and logs.",
    )
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_version_per_number", fields=["bot", "number"])
        ]

    def __str__(self) -> str:
        """Its name everywhere, which `bot_name` gave to its player when it was uploaded."""
        return self.player.name

    def get_absolute_url(self) -> str:
        return reverse("bot", args=[self.bot_id])

"""Players, and the teams that they form."""

from collections.abc import Collection
from typing import Any

from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _

from clubs.models.club import Club
from clubs.models.search import SearchField
from clubs.models.user import User
from common.names import name_key


class Player(models.Model):
    """A person in one club, or one version of a bot. Two people may share a name."""

    class Kind(models.TextChoices):
        PERSON = "person", _("Person")
        BOT = "bot", _("Bot")

    kind = models.CharField(max_length=10, choices=Kind, default=Kind.PERSON)
    name = models.CharField(_("name"), max_length=100)
    key = models.TextField(editable=False, help_text="The name as it is compared.")
    search = SearchField(editable=False, default="")
    club = models.ForeignKey(Club, models.PROTECT, null=True, blank=True, related_name="players")
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="players")
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="+")
    anonymised = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(name="player_by_name", fields=["club", "key"]),
            models.Index(name="players_in_order", fields=["club", "search", "id"]),
        ]
        constraints = [
            models.CheckConstraint(
                name="people_have_a_club_and_bots_none",
                condition=Q(kind="person", club__isnull=False) | Q(kind="bot", club__isnull=True),
            ),
            models.UniqueConstraint(name="one_player_per_account", fields=["club", "user"]),
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.key = name_key(self.name)
        super().save(*args, **kwargs)


class Team(models.Model):
    """Two players, in no order. At the table `a` sits N or E. Only a bot partners itself."""

    a = models.ForeignKey(Player, models.PROTECT, related_name="teams_as_a")
    b = models.ForeignKey(Player, models.PROTECT, related_name="teams_as_b")

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_team_per_pair", fields=["a", "b"]),
            models.CheckConstraint(name="team_in_order", condition=Q(a__lte=F("b"))),
        ]

    def __str__(self) -> str:
        return f"{self.a} & {self.b}"

    @property
    def players(self) -> tuple[Player, Player]:
        return self.a, self.b

    @classmethod
    def of(cls, one: Player, other: Player) -> "Team":
        """The team of these two players, which is created if it is new."""
        a, b = sorted((one, other), key=lambda player: player.pk)
        return cls.objects.get_or_create(a=a, b=b)[0]

    @classmethod
    def with_player(cls, player: Player | int) -> models.QuerySet["Team"]:
        return cls.with_any_of([player])

    @classmethod
    def with_any_of(cls, players: Collection[Player | int]) -> models.QuerySet["Team"]:
        return cls.objects.filter(Q(a__in=players) | Q(b__in=players))

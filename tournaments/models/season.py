"""A season, which adds up several of a club's tournaments."""

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from clubs.models import Club
from tournaments.models.tournament import Tournament


def default_points() -> list[int]:
    return [25, 18, 15, 12, 10, 8, 6, 4, 3, 2]


class Season(models.Model):
    """Which tournaments count, and for how much. Its table is worked out from their standings."""

    class AddsUp(models.TextChoices):
        PLACES = "places", _("Points by place")
        POINTS = "points", _("The points scored in each tournament")
        AVERAGES = "averages", _("The average points a deal in each tournament")

    class By(models.TextChoices):
        PLAYER = "player", _("Player")
        PAIR = "pair", _("Pair")

    club = models.ForeignKey(Club, models.CASCADE, related_name="seasons")
    name = models.CharField(_("name"), max_length=100)
    tournaments = models.ManyToManyField(Tournament, blank=True, related_name="seasons")
    adds_up = models.CharField(_("adds up"), max_length=10, choices=AddsUp, default=AddsUp.PLACES)
    by = models.CharField(_("ranks each"), max_length=10, choices=By, default=By.PLAYER)
    points = models.JSONField(_("points by place"), default=default_points)
    other_points = models.PositiveSmallIntegerField(_("points for any lower place"), default=1)
    best = models.PositiveSmallIntegerField(_("results that count"), null=True, blank=True)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.CheckConstraint(name="season_has_a_name", condition=~Q(name="")),
            models.CheckConstraint(
                name="season_counts_a_result", condition=Q(best=None) | Q(best__gte=1)
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("season", args=[self.pk])

    @property
    def is_by_place(self) -> bool:
        return self.adds_up == self.AddsUp.PLACES

    @property
    def is_by_pair(self) -> bool:
        return self.by == self.By.PAIR

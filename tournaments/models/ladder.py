"""What is stored of the ladder."""

from django.db import models
from django.utils.translation import gettext_lazy as _


class Ladder(models.Model):
    """The standing competition between bots. One row, made when it is first needed."""

    MOST_MATCHES_PER_HOUR = 100_000

    matches_per_hour = models.PositiveIntegerField(_("matches an hour, at most"), default=600)
    expired_until = models.DateTimeField(
        null=True, blank=True, help_text="Games played until then have lost their cards and logs."
    )

    class Meta:
        constraints = [models.CheckConstraint(name="one_ladder", condition=models.Q(id=1))]

    def __str__(self) -> str:
        return "Ladder"

    @classmethod
    def current(cls) -> "Ladder":
        return cls.objects.first() or cls(pk=1)

    @classmethod
    def locked(cls) -> "Ladder":
        return cls.objects.select_for_update().get_or_create(pk=1)[0]

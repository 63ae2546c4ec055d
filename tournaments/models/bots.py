"""What is stored of the ladder, and of the bots submitted to contests."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from games.models import BotVersion
from tournaments.models.tournament import Tournament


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


class Submission(models.Model):
    """One version that an author sent to a contest. All of an author's belong to one sealed bot."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="submissions")
    version = models.OneToOneField(BotVersion, models.CASCADE, related_name="submission")
    digest = models.CharField(max_length=64, help_text="The same for identical files.")
    imports_house_bot = models.BooleanField(default=False)
    pending = models.BooleanField(
        default=True, db_index=True, help_text="The contest has yet to act on its check."
    )

    def __str__(self) -> str:
        return f"Submission of version {self.version_id}"

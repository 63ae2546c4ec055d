"""A pool of ratings, and the steps in which it was rated."""

from django.db import models
from django.db.models import Q

from clubs.models import Club
from games.models import Kind
from ratings.algorithms import Habits, Rater


class Pool(models.Model):
    """Those whose ratings can be compared: one club's people, or all the bots."""

    kind = models.CharField(max_length=10, choices=Kind)
    club = models.OneToOneField(Club, models.CASCADE, null=True, blank=True, related_name="pool")
    behind = models.BooleanField(default=False, db_index=True, help_text="Results are waiting.")
    stale_from = models.DateTimeField(null=True, blank=True, help_text="Steps to undo start here.")
    long_replay = models.BooleanField(default=False, help_text="One turn was not enough.")
    turns = models.BigIntegerField(default=0, help_text="Tells a worker that another took one.")
    habits = models.JSONField(null=True, blank=True, help_text="As of the last step.")
    publications = models.BigIntegerField(default=0)
    edition = models.CharField(max_length=32, blank=True, help_text="New when a rating is removed.")
    next_fit_at = models.DateTimeField(
        null=True, blank=True, help_text="For the bots: a worker is fitting or resting until then."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_pool_of_bots", fields=["kind"], condition=Q(club=None)
            ),
            models.CheckConstraint(
                name="only_people_pool_by_club",
                condition=Q(kind="people", club__isnull=False) | Q(kind="bots", club=None),
            ),
        ]

    def __str__(self) -> str:
        return f"Ratings of {self.club or 'bots'}"

    def rater(self) -> Rater:
        """A filter with this club's habits and no players."""
        return Rater(Habits.load(self.habits) if self.habits else None)


class Step(models.Model):
    """Consecutive matches that were rated together, and what it takes to undo that."""

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="steps", db_index=False)
    size = models.PositiveIntegerField()
    last_played_at = models.DateTimeField()
    last_match = models.BigIntegerField()
    habits_before = models.JSONField(null=True, blank=True)
    drafts_before = models.JSONField()

    class Meta:
        indexes = [models.Index(name="step_order", fields=["pool", "last_played_at", "last_match"])]

    def __str__(self) -> str:
        return f"{self.size} matches up to match {self.last_match}"

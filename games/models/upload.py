"""What is private to a bot's author: its files, its check and its logs."""

from django.db import models
from django.utils.translation import gettext

from engine.problems import Problem
from engine.runner.table import SeatReport
from games.models.bot import BotVersion
from games.models.match import Match


class Archive(models.Model):
    """The upload as it came. It is in the database so that any worker can run it."""

    version = models.OneToOneField(BotVersion, models.CASCADE, related_name="archive")
    filename = models.CharField(max_length=10)
    size = models.PositiveIntegerField()
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Files of version {self.version_id}"


class Evidence(models.Model):
    """How a run went. The problem is a code with fields, worded in each reader's language."""

    problem = models.JSONField(null=True, blank=True)
    last_message = models.TextField(blank=True)
    log = models.TextField(blank=True)

    class Meta:
        abstract = True

    @staticmethod
    def fields_for(problem: Problem | None, report: SeatReport) -> dict[str, object]:
        coded = problem.to_json() if problem else None
        return {"problem": coded, "last_message": report.last_message, "log": report.log}

    @property
    def message(self) -> str:
        return Problem(**self.problem).text(gettext) if self.problem else ""


class Trial(Evidence):
    """A version's check: a queue item while `due_at` is set, and then its verdict."""

    version = models.OneToOneField(BotVersion, models.CASCADE, related_name="trial")
    # A worker's claim moves this ahead, as a lease, and is known by the count of attempts.
    due_at = models.DateTimeField(null=True, blank=True, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)

    def __str__(self) -> str:
        return f"Check of version {self.version_id}"


class SeatLog(Evidence):
    """What a bot wrote in one match.

    It is stored only for a seat that wrote something or forfeited.
    """

    match = models.ForeignKey(Match, models.CASCADE, related_name="seat_logs", db_index=False)
    seat = models.CharField(max_length=1)
    version = models.ForeignKey(BotVersion, models.CASCADE, related_name="seat_logs")
    expires_at = models.DateTimeField(null=True, blank=True, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_log_per_seat", fields=["match", "seat"])]

    def __str__(self) -> str:
        return f"Match {self.match_id}, seat {self.seat}"

"""The money that the desk has taken and given back."""

from django.db import models
from django.utils import timezone

from tournaments.models.entry import Entry
from tournaments.models.tournament import Tournament


class Payer(models.Model):
    """An entry that has paid something. It outlives the entry, which may be owed its money."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="payers")
    entry = models.OneToOneField(
        Entry, models.SET_NULL, null=True, blank=True, related_name="payer"
    )
    # These are filled in when the entry is removed. The contact goes with the refund.
    name = models.TextField(blank=True)
    contact = models.CharField(max_length=200, blank=True)
    players = models.JSONField(default=list, blank=True, help_text="Their ids.")

    def __str__(self) -> str:
        return str(self.entry or self.name or f"#{self.pk}")

    @property
    def reached_at(self) -> str:
        return self.entry.contact if self.entry else self.contact


class Payment(models.Model):
    """Money taken or, below zero, given back. It is never changed: a later one corrects it."""

    payer = models.ForeignKey(Payer, models.CASCADE, related_name="payments")
    amount = models.DecimalField(max_digits=8, decimal_places=2)
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.amount} from payer {self.payer_id}"

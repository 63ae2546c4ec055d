"""The template filter that writes an amount of money."""

from decimal import Decimal

from django import template

from tournaments.desk.money import in_words
from tournaments.models import Tournament

register = template.Library()


@register.filter
def money(amount: Decimal | None, tournament: Tournament) -> str:
    return in_words(amount, tournament.currency)

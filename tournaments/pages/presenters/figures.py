"""Scores and tie-breaks, written for a page."""

from django.utils.formats import get_format

from tournaments.ranking.tiebreaks import DIFFERENCES


def figure(value: float, tiebreak: str = "") -> str:
    """A score with no needless decimals, and a difference with its sign."""
    text = f"{value:+.0f}" if tiebreak in DIFFERENCES and value else f"{round(value, 2):z.10g}"
    return text.replace("-", "−").replace(".", get_format("DECIMAL_SEPARATOR"))

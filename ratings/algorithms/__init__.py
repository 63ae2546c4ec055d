"""The rating model: plain values in, plain values out. docs/ratings.md explains it."""

from ratings.algorithms.habits import Habits
from ratings.algorithms.rater import Rater
from ratings.algorithms.results import Result, Side, points_margin, score_margin
from ratings.algorithms.strength import CENTRE, Bond, Strength, is_provisional, team_rating

__all__ = [
    "CENTRE",
    "Bond",
    "Habits",
    "Rater",
    "Result",
    "Side",
    "Strength",
    "is_provisional",
    "points_margin",
    "score_margin",
    "team_rating",
]

"""The public name of the filter in `ratings.algorithms`."""

from ratings.algorithms import (
    BOTS,
    CENTRE,
    PEOPLE,
    Bond,
    Habits,
    Kind,
    Rater,
    Result,
    Side,
    Strength,
    is_provisional,
    points_margin,
    score_margin,
    team_rating,
)

__all__ = [
    "BOTS",
    "CENTRE",
    "PEOPLE",
    "Bond",
    "Habits",
    "Kind",
    "Rater",
    "Result",
    "Side",
    "Strength",
    "is_provisional",
    "points_margin",
    "score_margin",
    "team_rating",
]

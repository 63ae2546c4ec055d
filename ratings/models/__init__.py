"""The ratings, which are derived from finished matches, and the record of imported files.

Only `ratings.recompute` writes ratings. Their keys to matches, teams and players are not enforced:
a row must outlive what it points to until the next recomputation removes it.
"""

from ratings.models.history import HistoryImport, ImportedMatch
from ratings.models.pool import Pool, Step
from ratings.models.rating import Rating, RatingChange

__all__ = ["HistoryImport", "ImportedMatch", "Pool", "Rating", "RatingChange", "Step"]

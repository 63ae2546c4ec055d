"""Files of past results, read with no database for `sixtyfive rate` and a club's history."""

from ratings.importing.columns import guess_layout
from ratings.importing.dates import DATE_ORDERS, AmbiguousDates
from ratings.importing.headings import ROLES
from ratings.importing.results import (
    DateNeeded,
    Played,
    Results,
    rate_results,
    read_results,
    top_of,
)

__all__ = [
    "DATE_ORDERS",
    "ROLES",
    "AmbiguousDates",
    "DateNeeded",
    "Played",
    "Results",
    "guess_layout",
    "rate_results",
    "read_results",
    "top_of",
]

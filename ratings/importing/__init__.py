"""Files of past results, read with no database for `sixtyfive rate` and a club's history."""

from ratings.importing.dates import DATE_ORDERS, AmbiguousDates
from ratings.importing.rating import rate_results
from ratings.importing.results import Played, Results, read_results

__all__ = ["DATE_ORDERS", "AmbiguousDates", "Played", "Results", "rate_results", "read_results"]

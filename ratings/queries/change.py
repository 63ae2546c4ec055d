"""What one match did to one rating."""

from datetime import datetime
from typing import NamedTuple


class Change(NamedTuple):
    match: int
    played_at: datetime
    won: bool
    chance: float
    """Of winning, beforehand."""
    gain: float
    value: float
    """The rating afterwards."""
    deviation: float
    as_ns: bool

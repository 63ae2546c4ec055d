"""The tables of tournaments, and of what is built on them."""

from tournaments.models.appointment import Appointment
from tournaments.models.entry import Entry
from tournaments.models.friendly import Friendly
from tournaments.models.ladder import Ladder
from tournaments.models.merge import Merge
from tournaments.models.repeat import Repeat
from tournaments.models.round import Leg, Pairing, Place, Report, Round
from tournaments.models.season import Season
from tournaments.models.submission import Submission
from tournaments.models.subscription import Subscription
from tournaments.models.tournament import Tournament

__all__ = [
    "Appointment",
    "Entry",
    "Friendly",
    "Ladder",
    "Leg",
    "Merge",
    "Pairing",
    "Place",
    "Repeat",
    "Report",
    "Round",
    "Season",
    "Submission",
    "Subscription",
    "Tournament",
]

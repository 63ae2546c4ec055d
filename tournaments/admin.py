"""The tournaments' tables in Django admin, read-only."""

from common.admin_site import show_in_admin
from tournaments.models import (
    Appointment,
    Entry,
    Friendly,
    Ladder,
    Leg,
    Merge,
    Pairing,
    Place,
    Repeat,
    Report,
    Round,
    Season,
    Submission,
    Subscription,
    Tournament,
)

show_in_admin(Tournament, "name", "club", "kind", "format", "status")
show_in_admin(Entry, "tournament", "name", "team_id", "player_id", "withdrawn")
show_in_admin(Round, "tournament", "number")
show_in_admin(Pairing, "round", "stage", "table")
show_in_admin(Place, "round", "entry_id", "state", "side")
show_in_admin(Leg, "pairing_id", "match_id", "number", "swapped")
show_in_admin(Report, "match_id", "side", "reported_at")
show_in_admin(Season, "name", "club")
show_in_admin(Merge, "source_id", "target_id", "at")
show_in_admin(Submission, "tournament_id", "version_id", "pending")
show_in_admin(Ladder, "matches_per_hour")
show_in_admin(Friendly, "match_id", "recorded_by_id")
show_in_admin(Appointment, "match_id", "scheduled_at")
show_in_admin(Repeat, "tournament", "every")
show_in_admin(Subscription, "user", "language")

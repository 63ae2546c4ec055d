"""The ratings' tables in Django admin, read-only."""

from common.admin_site import show_in_admin
from ratings.models import HistoryImport, Pool, Rating

show_in_admin(Pool, "kind", "club", "behind", "stale_from")
show_in_admin(Rating, "pool_id", "player_id", "team_id", "mean", "matches")
show_in_admin(HistoryImport, "club", "created_at")

"""The tables of accounts, clubs and players."""

from clubs.models.audit import AuditEvent
from clubs.models.club import Club, Membership
from clubs.models.links import AccountLink, Invitation
from clubs.models.mail import Mail
from clubs.models.player import Player, Team
from clubs.models.saved_columns import SavedColumns
from clubs.models.throttle import ThrottleCount
from clubs.models.user import ApiToken, User

__all__ = [
    "AccountLink",
    "ApiToken",
    "AuditEvent",
    "Club",
    "Invitation",
    "Mail",
    "Membership",
    "Player",
    "SavedColumns",
    "Team",
    "ThrottleCount",
    "User",
]

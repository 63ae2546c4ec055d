"""The tables of matches, bots and online play."""

from games.models.bot import Archive, Bot, BotVersion, Challenge, SeatLog, Trial
from games.models.match import Match, MatchKind, Mode, RoundLog, Seal
from games.models.table import Holder, PracticeGame, Review, Seat, Table

__all__ = [
    "Archive",
    "Bot",
    "BotVersion",
    "Challenge",
    "Holder",
    "Match",
    "MatchKind",
    "Mode",
    "PracticeGame",
    "Review",
    "RoundLog",
    "Seal",
    "Seat",
    "SeatLog",
    "Table",
    "Trial",
]

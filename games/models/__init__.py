"""The tables of matches, bots and online play."""

from games.models.bot import Bot, BotVersion
from games.models.challenge import Challenge
from games.models.match import Kind, Match, RoundLog
from games.models.review import Review
from games.models.seal import Seal
from games.models.table import PracticeGame, Seat, Table
from games.models.upload import Archive, SeatLog, Trial

__all__ = [
    "Archive",
    "Bot",
    "BotVersion",
    "Challenge",
    "Kind",
    "Match",
    "PracticeGame",
    "Review",
    "RoundLog",
    "Seal",
    "Seat",
    "SeatLog",
    "Table",
    "Trial",
]

"""A practice table in the shape that the practice routes answer with."""

from typing import Any

from games.card_table.story import story
from games.models import PracticeGame
from games.online.cards import match_of

VISITOR = "S"


def visible_state(game: PracticeGame) -> dict[str, Any]:
    """Neither the seed nor another seat's hand ever leaves the server."""
    match = match_of(game)
    return {
        "id": str(game.pk),
        "page": game.get_absolute_url(),
        "bot": game.bot,
        "stand_in": game.stand_in,
        "target": game.target,
        "position": game.position,
        "legal": list(match.view(VISITOR).legal),
        "victory_points": match.victory_points,
        "winner": match.winner,
        "deals": story(match.deals, seen=[VISITOR]),
    }

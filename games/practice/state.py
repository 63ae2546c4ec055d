"""A practice game rebuilt from its seed and its cards, and what its visitor may see of it."""

from typing import Any

from engine import Match, derive_seed
from engine.dealing import bot_seed
from games.card_table.story import story
from games.models import PracticeGame
from games.practice.expert_process import choose_with, expert

VISITOR = "S"
STAND_IN = "steady"


def match_of(game: PracticeGame) -> Match:
    match = Match(game.seed, game.target)
    for card in game.plays.split():
        match.play(card)
    return match


def cards_played(match: Match) -> list[str]:
    return [card for deal in match.deals for card in deal.plays]


def bot_card(bot: str, match: Match) -> tuple[str, bool]:
    """The bot's card for the seat to play, from that seat's view, and whether steady stood in."""
    view = match.view(match.turn)
    seed = bot_seed(derive_seed(match.seed, view.deal, len(view.hand)), view.seat)
    if bot != "expert":
        return choose_with(bot, view, match.target, seed), False
    if card := expert.choose(view, match.target, seed):
        return card, False
    return choose_with(STAND_IN, view, match.target, seed), True


def visible_state(game: PracticeGame) -> dict[str, Any]:
    """Neither the seed nor another seat's hand ever leaves the server."""
    match = match_of(game)
    return {
        "id": str(game.pk),
        "page": game.get_absolute_url(),
        "bot": game.bot,
        "stand_in": game.stand_in,
        "target": game.target,
        "position": len(cards_played(match)),
        "legal": list(match.view(VISITOR).legal),
        "victory_points": match.victory_points,
        "winner": match.winner,
        "deals": story(match.deals, seen=[VISITOR]),
    }

"""A table's match, rebuilt from its seed and its cards, and the cards that bots choose in it."""

from threading import Lock

from cachetools import LRUCache, cached

from engine import Match, derive_seed
from engine.dealing import bot_seed
from engine.match import FixedMatch
from games.models import Table
from games.online.expert_process import choose_with, expert

STAND_IN = "steady"
# A table's viewers all ask just after each card, so only the latest positions are worth keeping.
_MATCHES_REMEMBERED = 64


def match_of(table: Table) -> Match:
    match = Match(table.seed, table.target)
    if table.fixed_deals:
        match = FixedMatch(table.seed, table.fixed_deals, table.can_draw)
    for card in table.plays.split():
        match.play(card)
    return match


@cached(
    LRUCache(_MATCHES_REMEMBERED),
    key=lambda table: (table.seed, table.target, table.fixed_deals, table.can_draw, table.plays),
    lock=Lock(),
)
def shared_match_of(table: Table) -> Match:
    """The table's match, rebuilt once for all who look at it. No card may be played in it."""
    return match_of(table)


def cards_played(match: Match) -> list[str]:
    return [card for deal in match.deals for card in deal.plays]


def score_of(match: Match) -> dict[str, int]:
    """What decides the match, over its finished deals: points if its length is fixed."""
    return match.totals if isinstance(match, FixedMatch) else match.victory_points


def bot_card(bot: str, match: Match) -> tuple[str, bool]:
    """The bot's card for the seat to play, from that seat's view, and whether steady stood in."""
    view = match.view(match.turn)
    seed = bot_seed(derive_seed(match.seed, view.deal, len(view.hand)), view.seat)
    if bot != "expert":
        return choose_with(bot, view, match.target, seed), False
    if card := expert.choose(view, match.target, seed):
        return card, False
    return choose_with(STAND_IN, view, match.target, seed), True

"""Practice: an unrated table at which a visitor sits South, with three house bots."""

from datetime import timedelta

from django.utils.translation import gettext as _

from clubs.models import User
from clubs.throttling import Limit
from common.errors import Invalid
from engine import HOUSE_BOTS, SEATS, new_seed
from engine.scoring import DEFAULT_TARGET
from games.actions import tables
from games.actions.table_play import hint_at, play_at
from games.models import PracticeGame, Seat
from games.online.practice import VISITOR
from games.online.seats import seats_of

PER_VISITOR = Limit("practice", 60, timedelta(hours=1))
PER_SITE = Limit("all practice", 5000, timedelta(hours=1))


def start_practice(
    actor: User | None, requester: str, bot: str, target: int = DEFAULT_TARGET
) -> PracticeGame:
    if bot not in HOUSE_BOTS:
        raise Invalid("bot", _("There is no house bot of that name."))
    if not 1 <= target <= DEFAULT_TARGET:
        raise Invalid("target", _("A practice match is played to 1 to 5 victory points."))
    PER_VISITOR.spend(requester)
    PER_SITE.spend("site")
    game = PracticeGame(user=actor, bot=bot, target=target, seed=new_seed())
    bots = [Seat(seat=seat, bot=bot) for seat in SEATS if seat != VISITOR]
    tables.set_up(game, [*bots, Seat(seat=VISITOR, user=actor, token=str(game.pk))])
    return game


def play_card(game: PracticeGame, card: str, position: int | None = None) -> PracticeGame:
    """Play the visitor's card, and the bots' up to the visitor's next turn."""
    play_at(game, seats_of(game), VISITOR, card, position)
    return game


def hint_for(game: PracticeGame) -> str:
    """The card that the game's bot would play in the visitor's place."""
    return hint_at(game, VISITOR)

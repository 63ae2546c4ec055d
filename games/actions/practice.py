"""Playing against house bots in the browser. These matches are unrated, and belong to no club."""

from datetime import timedelta

from django.core.cache import cache
from django.utils import timezone
from django.utils.translation import gettext as _

from clubs.models import User
from clubs.throttling import Limit
from common.errors import Conflict, Invalid
from engine import HOUSE_BOTS, IllegalCard, Match, MustFollowSuit, new_seed
from engine.scoring import DEFAULT_TARGET
from games.models import PracticeGame
from games.practice.expert_process import expert
from games.practice.state import STAND_IN, VISITOR, bot_card, cards_played, match_of

PER_VISITOR = Limit("practice", 60, timedelta(hours=1))
PER_SITE = Limit("all practice", 5000, timedelta(hours=1))
KEPT_DAYS = 2


def start_practice(
    actor: User | None, requester: str, bot: str, target: int = DEFAULT_TARGET
) -> PracticeGame:
    if bot not in HOUSE_BOTS:
        raise Invalid("bot", _("There is no house bot of that name."))
    if not 1 <= target <= DEFAULT_TARGET:
        raise Invalid("target", _("A practice match is played to 1 to 5 victory points."))
    PER_VISITOR.spend(requester)
    PER_SITE.spend("site")
    if bot == "expert":
        expert.warm_up()
    match = Match(new_seed(), target)
    game = PracticeGame(user=actor, bot=bot, target=target, seed=match.seed)
    _let_bots_play(game, match)
    game.save(force_insert=True)
    return game


def play_card(game: PracticeGame, card: str, position: int | None = None) -> PracticeGame:
    """Play the visitor's card, and the bots' up to the visitor's next turn.

    `position` is the number of cards that the caller has seen played: with it, a second tab or a
    repeated request plays nothing.
    """
    match = _unfinished(game)
    stale = Conflict(_("The match has moved on. Look at it again."), "stale")
    if position not in (None, len(cards_played(match))):
        raise stale
    try:
        match.play(card)
    except MustFollowSuit:
        raise Invalid("card", _("You hold the suit that was led, so you must play it.")) from None
    except IllegalCard:
        raise Invalid("card", _("You do not hold that card.")) from None
    unchanged = PracticeGame.objects.filter(pk=game.pk, plays=game.plays)
    _let_bots_play(game, match)
    if not unchanged.update(plays=game.plays, stand_in=game.stand_in, played_at=timezone.now()):
        raise stale
    return game


def hint_for(game: PracticeGame) -> str:
    """The card that the game's bot would play in the visitor's place."""
    match = _unfinished(game)
    # Remembered, so that asking again costs no search. A stand-in's is not: expert may be back.
    key = f"hint:{game.pk}:{len(game.plays)}"
    if known := cache.get(key):
        return str(known)
    card, stood_in = bot_card(game.bot, match)
    if not stood_in:
        cache.set(key, card, timeout=600)
    return card


def clear_abandoned_practice() -> None:
    old = PracticeGame.objects.filter(played_at__lt=timezone.now() - timedelta(days=KEPT_DAYS))
    # Reading first spares an idle SQLite site the write lock.
    if old.exists():
        old.delete()


def _unfinished(game: PracticeGame) -> Match:
    match = match_of(game)
    if match.is_over:
        raise Conflict(_("This match is over."), "finished")
    return match


def _let_bots_play(game: PracticeGame, match: Match) -> None:
    game.stand_in = False
    while not match.is_over and match.turn != VISITOR:
        card, stood_in = bot_card(STAND_IN if game.stand_in else game.bot, match)
        game.stand_in |= stood_in
        match.play(card)
    game.plays = " ".join(cards_played(match))

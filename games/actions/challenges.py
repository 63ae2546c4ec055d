"""Challenging a bot to a number of matches."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from clubs import audit
from clubs.models import Team, User
from common.errors import Conflict, Invalid
from games.bots import shares
from games.bots.access import check_playable
from games.bots.duplicates import duplicate
from games.bots.sandbox import sandbox_state
from games.models import BotVersion, Challenge, Match
from games.waking import wake_workers

USUAL_MATCHES = 100
MOST_MATCHES = 1000
MOST_MATCHES_A_DAY = 2000


def challenge_bot(
    actor: User, version: BotVersion, opponent: BotVersion, matches: int = USUAL_MATCHES
) -> Challenge:
    """Queue rated duplicates between two versions, each its own partner, in the author's share."""
    if not 2 <= matches <= MOST_MATCHES:
        raise Invalid("matches", _("Give a number from 2 to %(most)d.") % {"most": MOST_MATCHES})
    if matches % 2:
        message = _("Give an even number: each set of cards is played twice, with sides swapped.")
        raise Invalid("matches", message)
    if opponent == version:
        raise Invalid("opponent", _("Choose another bot, or another version of this one."))
    if not (sandbox := sandbox_state()).runs_bots:
        raise Conflict(sandbox.message, "no_sandbox")
    with transaction.atomic():
        # One challenge at a time for an account, so that its limit holds.
        User.objects.select_for_update(no_key=True).get(pk=actor.pk)
        check_playable(version)
        check_playable(opponent)
        _check_allowance(actor, matches)
        one, other = (Team.of(each.player, each.player) for each in (version, opponent))
        share = shares.of_author(actor.pk)
        legs = [leg for _pair in range(matches // 2) for leg in duplicate(one, other, share=share)]
        challenge = Challenge.objects.create(challenger=version, opponent=opponent)
        challenge.matches.add(*Match.objects.bulk_create(legs))
        after = {"opponent": str(opponent), "matches": matches}
        audit.log(None, actor, "challenge_bot", version, after=after)
        wake_workers(matches)
    return challenge


def _check_allowance(author: User, matches: int) -> None:
    """Count today's matches, and any older ones that have yet to be played."""
    own = Match.objects.filter(challenges__challenger__bot__owner=author)
    old = {"challenges__created_at__lt": timezone.now() - timedelta(days=1)}
    done = Match.objects.filter(challenges__challenger__bot__owner=author, **old)
    used = own.count() - done.filter(status=Match.Status.FINISHED).count()
    if used + matches > MOST_MATCHES_A_DAY:
        message = _("Your challenges may take %(most)d matches a day. You have %(left)d left.")
        left = max(0, MOST_MATCHES_A_DAY - used)
        raise Conflict(message % {"most": MOST_MATCHES_A_DAY, "left": left}, "over_share")

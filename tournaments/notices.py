"""Mail to players about their matches. Call these inside the action's transaction."""

from collections.abc import Callable, Sequence

from django.conf import settings
from django.db import transaction
from django.db.models import Model
from django.utils import translation
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from clubs import audit
from clubs.mail.queue import cancel_mail, queue_mail
from clubs.models import Player, User
from clubs.privacy import FULL_NAMES
from common.errors import Conflict
from games.models import Match
from games.workers import wake_workers
from tournaments.models import Subscription

# Gives the subject and the text, in the language that is active.
Wording = Callable[[], tuple[str, str]]


def tell_of_report(match: Match, to: Sequence[Player], path: str) -> None:
    """Tell the other side that a result waits for them. A changed report is not mailed again."""

    def wording() -> tuple[str, str]:
        facts = {"ns": FULL_NAMES.team(match.ns), "ew": FULL_NAMES.team(match.ew)}
        return _("A result waits for your confirmation"), _("%(ns)s against %(ew)s") % facts

    mail_players(to, f"report:{match.pk}", wording, path)


def mail_players(players: Sequence[Player], key: str, wording: Wording, path: str) -> set[str]:
    """Mail those of these players whose account asks for it. Returns their addresses."""
    if not settings.SENDS_MAIL:
        return set()
    wishes = Subscription.objects.filter(user__players__in=players, user__is_active=True)
    addresses = set()
    for wish in wishes.exclude(user__email="").select_related("user"):
        with translation.override(wish.language):
            mail(wish.user.email, wish, key, wording, path, wish.stop_path)
        addresses.add(wish.user.email)
    return addresses


def mail(to: str, about: Model, key: str, wording: Wording, path: str, stop: str) -> None:
    subject, text = wording()
    ending = _("To get no more of these mails: %(link)s") % {"link": settings.SITE_URL + stop}
    body = f"{text}\n\n{settings.SITE_URL}{path}\n\n{ending}"
    queue_mail(to, subject, body, about, f"{key}:{about._meta.model_name}:{about.pk}")
    wake_workers()


@transaction.atomic
def subscribe(user: User) -> None:
    """Have the account mailed, in the language of this request, about its matches."""
    if not settings.SENDS_MAIL:
        raise Conflict(_("This site sends no mail."))
    if not user.email:
        raise Conflict(_("Give your account an e-mail address first."))
    language = {"language": get_language() or settings.LANGUAGE_CODE}
    _wish, is_new = Subscription.objects.update_or_create(user=user, defaults=language)
    if is_new:
        audit.log(None, user, "subscribe", user)


@transaction.atomic
def unsubscribe(user: User) -> None:
    """Stop the account's mail about its matches, including any that waits to be sent."""
    if wish := Subscription.objects.select_for_update().filter(user=user).first():
        cancel_mail([wish])
        wish.delete()
        audit.log(None, user, "unsubscribe", user)

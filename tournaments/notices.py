"""Mail to players about their matches. Call these inside the action's transaction."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple, TypedDict, Unpack

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.db import transaction
from django.db.models import Model, QuerySet
from django.utils import translation
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from clubs import audit
from clubs.access import Viewer
from clubs.mail.mailboxes import address_in, has_stopped, mailbox_of, unvouched_organiser
from clubs.mail.queue import Outcome, cancel_mail, cancel_mail_to, cancel_topics, queue_mail
from clubs.models import Club, Mailbox, Player, User
from clubs.privacy import Names, names_for
from clubs.throttling import Limit
from common.errors import Conflict, Throttled
from games.models import Match
from games.workers import wake_workers
from tournaments.models import Entry, Subscription, Tournament

# An account may give anybody's address, so it can undo that address's stop only so often.
RESTARTS = Limit("restarts of an address's mail", 2, timedelta(days=365))


@dataclass(frozen=True)
class Reader:
    """What one mail may say: names as its reader sees them, and typed text only if vouched for."""

    names: Names
    is_vouched: bool

    def typed(self, text: str, instead: str = "") -> str:
        """Anything that a user wrote, such as a name or a venue, goes into a mail through here."""
        return text if self.is_vouched else instead

    def name_of(self, tournament: Tournament) -> str:
        return self.typed(tournament.name, _("Tournament %(number)s") % {"number": tournament.pk})


class Letter(NamedTuple):
    subject: str
    text: str
    # Opens on the thing to do.
    path: str


# Writes a letter in the language that is active.
Wording = Callable[[Reader], Letter]


class Filing(TypedDict, total=False):
    """How a mail relates to others: see `queue_mail`."""

    key: str
    topic: str
    covers: Collection[int]


def tell_of_report(match: Match, to: Sequence[Player], path: str) -> None:
    """Tell the other side that a result waits for them, once for each revision of the match."""

    def wording(reader: Reader) -> Letter:
        sides = {"ns": reader.names.team(match.ns), "ew": reader.names.team(match.ew)}
        title = reader.typed(_("%(ns)s against %(ew)s") % sides)
        return Letter(_("A result waits for your confirmation"), title, path)

    assert match.club
    topic = f"report:{match.pk}"
    mail_players(match.club, to, wording, key=f"{topic}:{match.revision}", topic=topic)


def withdraw_requests(matches: Iterable[int], of: Collection[str] = ()) -> None:
    """Drop waiting mail that asks for what these matches no longer need: by default, anything."""
    kinds = of or ("report", "proposal", "reminder")
    cancel_topics([f"{kind}:{match}" for match in matches for kind in kinds])


def wishes() -> QuerySet[Subscription]:
    """The subscriptions that can be mailed."""
    if not settings.SENDS_MAIL:
        return Subscription.objects.none()
    active = Subscription.objects.filter(user__is_active=True)
    return active.exclude(user__email="").select_related("user").order_by("pk")


def mail_players(
    club: Club, players: Iterable[Player], wording: Wording, **filing: Unpack[Filing]
) -> list[Outcome]:
    """Mail those of these players whose account asks for it."""
    accounts = {player.user_id for player in players if player.user_id}
    theirs = wishes().filter(user__in=accounts)
    return [mail_account(club, wish, wording, **filing) for wish in theirs]


def mail_account(
    club: Club, wish: Subscription, wording: Wording, **filing: Unpack[Filing]
) -> Outcome:
    with translation.override(wish.language):
        return _mail(club, wish.user.email, wish.user, wish, wording, filing)


def mail_contact(entry: Entry, wording: Wording, **filing: Unpack[Filing]) -> Outcome:
    """Mail the address in an entry's contact, if it has one."""
    if not (settings.SENDS_MAIL and (address := address_in(entry.contact))):
        return Outcome.UNWANTED
    with translation.override(entry.language or settings.LANGUAGE_CODE):
        return _mail(entry.tournament.club, address, AnonymousUser(), entry, wording, filing)


def _mail(
    club: Club, to: str, viewer: Viewer, about: Model, wording: Wording, filing: Filing
) -> Outcome:
    unvouched = unvouched_organiser(club)
    subject, text, path = wording(Reader(names_for(viewer, club), is_vouched=not unvouched))
    body = f"{text}\n\n{settings.SITE_URL}{path}".strip()
    outcome = queue_mail(to, subject, body, about, unvouched=unvouched, **filing)
    if outcome is Outcome.QUEUED:
        wake_workers()
    return outcome


def is_subscribed(user: User) -> bool:
    return Subscription.objects.filter(user=user).exists() and not has_stopped(user.email)


@transaction.atomic
def subscribe(user: User) -> None:
    """Have the account mailed, in the language of this request, about its matches."""
    if not settings.SENDS_MAIL:
        raise Conflict(_("This site sends no mail."))
    if not user.email:
        raise Conflict(_("Give your account an e-mail address first."))
    if (mailbox := mailbox_of(user.email)).stopped:
        try:
            RESTARTS.spend(mailbox.pk)
        except Throttled:
            message = _(
                "That address has stopped this site's mail. To start it again, open the link at "
                "the end of one of those mails."
            )
            raise Conflict(message) from None
        set_stopped(user, mailbox, stopped=False)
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


@transaction.atomic
def set_stopped(actor: User | None, mailbox: Mailbox, stopped: bool) -> None:
    """Stop every notice to an address, whichever club or account it is for, or allow them again."""
    mailbox.stopped = stopped
    if Mailbox.objects.filter(pk=mailbox.pk, stopped=not stopped).update(stopped=stopped):
        audit.log(None, actor, "stop_mail" if stopped else "restart_mail", mailbox)
    if stopped:
        cancel_mail_to(mailbox)

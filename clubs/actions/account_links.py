"""One-time links: the one that creates the first admin, and those that set a password."""

import logging
from datetime import timedelta

from django.conf import settings
from django.core.mail import send_mail
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from clubs.actions.accounts import create_account, revoke_token, set_checked_password
from clubs.actions.shown_once import mark_of, require_never_made
from clubs.audit import log
from clubs.models import AccountLink, ApiToken, User
from clubs.models.links import new_secret
from clubs.throttling import Limit
from common.errors import Conflict

LINK_LIFETIME = timedelta(days=3)
MAILED_LINK_LIFETIME = timedelta(hours=2)
MAILS_BY_RECIPIENT = Limit("mails by recipient", 5, timedelta(hours=1))
MAILS_BY_ADDRESS = Limit("mails by address", 200, timedelta(hours=1))

logger = logging.getLogger(__name__)


@transaction.atomic
def first_admin_path() -> str | None:
    """Make the link that creates the first admin, and return its path.

    It replaces any earlier such link. Returns None once the site has an admin.
    """
    AccountLink.objects.filter(user=None).delete()
    return None if _has_admin() else reverse("setup", args=[_new_link(None, LINK_LIFETIME)])


def is_first_admin_link(secret: str) -> bool:
    return _live(secret).filter(user=None).exists() and not _has_admin()


@transaction.atomic
def create_first_admin(secret: str, username: str, password: str, email: str = "") -> User:
    if _has_admin() or not _live(secret).filter(user=None).delete()[0]:
        raise _spent()
    return create_account(None, username, password, email, admin=True)


@transaction.atomic
def make_password_link(actor: User | None, user: User, secret: str | None = None) -> str:
    """Make a link that sets an account's password, and return its path for an admin to hand over.

    It replaces the account's earlier links. Giving the `secret` of the link that the account
    already has changes nothing.
    """
    if not user.is_active:
        raise Conflict(_("This account is suspended or closed."))
    secret = secret or new_secret()
    if not _live(secret).exists():
        require_never_made(user, secret)
        user.links.all().delete()
        log(None, actor, "make_password_link", user, after=mark_of(secret))
        _new_link(user, LINK_LIFETIME, secret)
    return reverse("password-set", args=[secret])


@transaction.atomic
def revoke_password_links(actor: User, user: User) -> None:
    if user.links.all().delete()[0]:
        log(None, actor, "revoke_password_links", user)


def mail_password_links(address: str, email: str) -> None:
    """Mail a link that sets a password to each account with this e-mail address.

    The caller cannot tell whether there was one. `address` is the caller's network address.
    """
    if not settings.SENDS_MAIL:
        raise Conflict(_("This site sends no mail. Ask its admin for a link to set a password."))
    MAILS_BY_ADDRESS.spend(address)
    MAILS_BY_RECIPIENT.spend(email.lower())
    # Several accounts may share one address, as a couple often does.
    for user in User.objects.filter(email=email.lower(), is_active=True).exclude(email="")[:5]:
        path = reverse("password-set", args=[_new_link(user, MAILED_LINK_LIFETIME)])
        text = _(
            "To choose a new password for the account %(name)s, open this link within two hours:"
            "\n\n%(link)s\n\nIf you did not ask for this, ignore it: nothing has changed."
        ) % {"name": user.username, "link": settings.SITE_URL + path}
        try:
            send_mail(_("Your sixtyfive password"), text, None, [user.email])
        except (OSError, ValueError):
            logger.exception("The mail to reset the password of account %s failed.", user.pk)


def owner_of_link(secret: str) -> User | None:
    return User.objects.filter(links__in=_live(secret), is_active=True).first()


def reset_password(secret: str, password: str) -> User:
    """Set a password through a one-time link, and return the account."""
    user = owner_of_link(secret)
    if user is None:
        raise _spent()
    had_password = user.has_usable_password()
    set_checked_password(user, password)
    with transaction.atomic():
        if not _live(secret).delete()[0]:
            raise _spent()
        user.links.all().delete()
        user.save(update_fields=["password"])
        if had_password:
            # Whoever knew the old password may have made a token with it.
            revoke_token(user)
        log(None, user, "reset_password", user)
    return user


def _new_link(user: User | None, lifetime: timedelta, secret: str = "") -> str:
    secret, now = secret or new_secret(), timezone.now()
    AccountLink.objects.filter(expires_at__lte=now).delete()
    digest = ApiToken.digest_of(secret)
    AccountLink.objects.create(user=user, digest=digest, expires_at=now + lifetime)
    return secret


def _live(secret: str) -> QuerySet[AccountLink]:
    """The link with this secret, unless it has expired."""
    digest = ApiToken.digest_of(secret)
    return AccountLink.objects.filter(digest=digest, expires_at__gt=timezone.now())


def _has_admin() -> bool:
    return User.objects.filter(is_superuser=True, is_active=True).exists()


def _spent() -> Conflict:
    """The refusal for a link that no longer works."""
    return Conflict(_("This link has expired, been used or been revoked."))

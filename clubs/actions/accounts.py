"""Making, changing and closing accounts."""

import re
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.validators import validate_email
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from clubs.actions.members import remove_member
from clubs.actions.players import link_player
from clubs.actions.shown_once import mark_of, require_never_made
from clubs.audit import log
from clubs.models import ApiToken, Invitation, Player, User
from clubs.models.links import new_secret
from clubs.throttling import Limit
from common.errors import Conflict, Invalid
from common.names import bot_name, clean_name

MAX_USERNAME_LENGTH = 40
SIGNUPS = Limit("sign-ups", 500, timedelta(hours=1))


def create_account(
    actor: User | None, username: str, password: str | None, email: str = "", admin: bool = False
) -> User:
    """Create an account.

    One with no password works only by its API token, until a link sets a password.
    """
    user = User(username=_checked_username(username), email=checked_email(email))
    user.is_superuser = user.is_staff = admin
    if password is None:
        user.set_unusable_password()
    else:
        set_checked_password(user, password)
    try:
        with transaction.atomic():
            user.save()
            log(None, actor, "create_account", user, after={"admin": admin})
    except IntegrityError:
        raise Invalid("username", _("That user name is taken. Choose another.")) from None
    return user


def sign_up(
    address: str, username: str, password: str, email: str = "", invited: Invitation | None = None
) -> User:
    if not settings.OPEN_SIGNUP and invited is None:
        raise PermissionDenied(_("Accounts on this site are by invitation. Ask an organiser."))
    SIGNUPS.spend(address)
    return create_account(None, username, password, email)


def set_checked_password(user: User, password: str) -> None:
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise Invalid("password", " ".join(error.messages)) from None
    user.set_password(password)


def checked_email(email: str) -> str:
    try:
        if email:
            validate_email(email)
    except ValidationError as error:
        raise Invalid("email", " ".join(error.messages)) from None
    return email.lower()


def _checked_username(username: str) -> str:
    name = User.normalize_username(clean_name(username))
    if not 0 < len(name) <= MAX_USERNAME_LENGTH or not re.fullmatch(r"[\w.@+-]+", name):
        message = _("A user name has 1 to %(limit)s letters, digits or . - _ @ +, and no spaces.")
        raise Invalid("username", message % {"limit": MAX_USERNAME_LENGTH})
    return name


@transaction.atomic
def make_token(user: User, token: str | None = None) -> str:
    """Replace the account's API token. Giving the `token` that it already has changes nothing."""
    token = token or new_secret()
    if ApiToken.objects.filter(user=user, digest=ApiToken.digest_of(token)).exists():
        return token
    require_never_made(user, token)
    fields = {"digest": ApiToken.digest_of(token), "created_at": timezone.now()}
    ApiToken.objects.update_or_create(user=user, defaults=fields)
    log(None, user, "make_token", user, after=mark_of(token))
    return token


@transaction.atomic
def revoke_token(user: User) -> None:
    if ApiToken.objects.filter(user=user).delete()[0]:
        log(None, user, "revoke_token", user)


@transaction.atomic
def update_account(
    actor: User, user: User, admin: bool | None = None, active: bool | None = None
) -> User:
    """Give or take away admin rights, or suspend or restore an account."""
    _keep_an_admin(user, leaving=admin is False or active is False)
    user.refresh_from_db()
    before = {"admin": user.is_superuser, "active": user.is_active}
    user.is_superuser = user.is_staff = user.is_superuser if admin is None else admin
    user.is_active = user.is_active if active is None else active
    user.save(update_fields=["is_superuser", "is_staff", "is_active"])
    after = {"admin": user.is_superuser, "active": user.is_active}
    if after != before:
        user.links.all().delete()
        log(None, actor, "update_account", user, before, after)
    return user


@transaction.atomic
def close_account(user: User) -> None:
    """Close an account, and erase its name and e-mail address.

    The row stays, because bots and the audit log point to it.
    """
    _keep_an_admin(user, leaving=True)
    for membership in user.memberships.select_related("club").order_by("club_id"):
        remove_member(user, membership)
    for player in user.players.all():
        link_player(user, player, None)
    user.links.all().delete()
    revoke_token(user)
    # The # keeps the name out of reach of a sign-up.
    _rename_bots(user.username, f"#{user.pk}")
    user.username, user.email = f"#{user.pk}", ""
    user.is_active = user.is_superuser = user.is_staff = False
    user.set_unusable_password()
    user.save()
    log(None, user, "close_account", user)


def _rename_bots(author: str, instead: str) -> None:
    """Take a user name out of the stored names of its bots, each of which ends with it."""
    ending = bot_name("", author)
    for player in Player.objects.filter(kind=Player.Kind.BOT, name__endswith=ending):
        player.name = bot_name(player.name.removesuffix(ending), instead)
        player.save()


def _keep_an_admin(user: User, leaving: bool) -> None:
    """Lock the admins, and refuse if `user` is the last of them and is leaving."""
    # A full lock would deadlock with an admin who holds a club and is writing to its log.
    admins = User.objects.select_for_update(no_key=True).filter(is_superuser=True, is_active=True)
    if leaving and list(admins.order_by("pk")) == [user]:
        raise Conflict(_("This is the site's only admin. Make another admin first."))

"""Making, changing and closing accounts, with their passwords, tokens and one-time links."""

import re
from datetime import timedelta

from django.conf import settings
from django.contrib.auth import authenticate
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.validators import validate_email
from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from clubs.audit import log, subject_of
from clubs.mail.queue import LINK_WAITS_FOR, SECRET_TO_COME, queue_link
from clubs.members.actions import create_club, remove_member
from clubs.models import (
    AccountLink,
    ApiToken,
    AuditEvent,
    Club,
    Invitation,
    Player,
    User,
    new_secret,
)
from clubs.players.actions import link_player, rename_bots
from clubs.throttling import Limit
from common.errors import Conflict, Invalid
from common.names import bot_name, clean_name, name_key

MAX_USERNAME_LENGTH = 40
SIGNUPS = Limit("sign-ups", 500, timedelta(hours=1))

# Only failures count. The tight limit is by name and address together, so that one person's
# mistakes stop neither the rest of the hall nor the same account elsewhere.
BY_NAME_AND_ADDRESS = Limit("failures by name and address", 10, timedelta(minutes=15))
BY_NAME = Limit("failures by name", 100, timedelta(minutes=15))
BY_ADDRESS = Limit("failures by address", 1000, timedelta(minutes=15))

LINK_LIFETIME = timedelta(days=3)
MAILS_BY_RECIPIENT = Limit("mails by recipient", 5, timedelta(hours=1))
MAILS_BY_ADDRESS = Limit("mails by address", 200, timedelta(hours=1))


def create_account(
    actor: User | None, username: str, password: str | None, email: str = "", admin: bool = False
) -> User:
    """Create an account.

    One with no password works only by its API token, until a link sets a password.
    """
    user = User(username=_checked_username(username), email=_checked_email(email))
    user.is_superuser = user.is_staff = admin
    user.vouched = bool(actor and actor.is_superuser)
    if password is None:
        user.set_unusable_password()
    else:
        _set_password(user, password)
    taken = Invalid("username", _("That user name is taken. Choose another."))
    # No constraint compares a name with those that have been erased.
    if User.objects.filter(key=User.erased_key(user.username)).exists():
        raise taken
    try:
        with transaction.atomic():
            user.save()
            log(None, actor, "create_account", user, after={"admin": admin})
    except IntegrityError:
        raise taken from None
    return user


def sign_up(
    address: str, username: str, password: str, email: str = "", invited: Invitation | None = None
) -> User:
    if not settings.OPEN_SIGNUP and invited is None:
        raise PermissionDenied(_("Accounts on this site are by invitation. Ask an organiser."))
    SIGNUPS.spend(address)
    return create_account(None, username, password, email)


def _checked_username(username: str) -> str:
    name = User.normalize_username(clean_name(username))
    if not 0 < len(name) <= MAX_USERNAME_LENGTH or not re.fullmatch(r"[\w.@+-]+", name):
        message = _("A user name has 1 to %(limit)s letters, digits or . - _ @ +, and no spaces.")
        raise Invalid("username", message % {"limit": MAX_USERNAME_LENGTH})
    return name


def _checked_email(email: str) -> str:
    try:
        if email:
            validate_email(email)
    except ValidationError as error:
        raise Invalid("email", " ".join(error.messages)) from None
    return email.lower()


def _set_password(user: User, password: str) -> None:
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise Invalid("password", " ".join(error.messages)) from None
    user.set_password(password)


@transaction.atomic
def update_account(
    actor: User,
    user: User,
    admin: bool | None = None,
    active: bool | None = None,
    vouched: bool | None = None,
) -> User:
    """Give or take away admin rights, suspend or restore an account, or vouch for it."""
    _keep_an_admin(user, leaving=False in (admin, active))
    user.refresh_from_db()
    before = {"admin": user.is_superuser, "active": user.is_active, "vouched": user.vouched}
    user.is_superuser = user.is_staff = user.is_superuser if admin is None else admin
    user.is_active = user.is_active if active is None else active
    user.vouched = user.vouched if vouched is None else vouched
    user.save(update_fields=["is_superuser", "is_staff", "is_active", "vouched"])
    after = {"admin": user.is_superuser, "active": user.is_active, "vouched": user.vouched}
    if (after["admin"], after["active"]) != (before["admin"], before["active"]):
        user.links.all().delete()
    if after != before:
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
    # The account would be lent again to a visitor whose player at home still had it.
    for player in user.players.order_by(F("home").asc(nulls_first=True)):
        link_player(user, player, None)
    user.links.all().delete()
    user.join_requests.all().delete()
    revoke_token(user)
    erase_user_name(user)
    # The name is free again.
    user.key = user.email = ""
    user.is_active = user.is_superuser = user.is_staff = user.vouched = False
    user.set_unusable_password()
    user.save()
    log(None, user, "close_account", user)


def erase_user_name(user: User) -> None:
    """Show a number in the place of an account's name. Its holder still logs in with that name."""
    # The # keeps it out of reach of a sign-up.
    number = f"#{user.pk}"
    if user.username != number:
        _take_out_of_bots(user.username, number)
        user.username, user.key = number, User.erased_key(user.username)
        user.save(update_fields=["username", "key"])


def _take_out_of_bots(author: str, instead: str) -> None:
    """Take a user name out of the stored names of its bots, each of which ends with it."""
    ending = bot_name("", author)
    bots = Player.objects.filter(kind=Player.Kind.BOT, name__endswith=ending)
    rename_bots({bot: bot_name(bot.name.removesuffix(ending), instead) for bot in bots})


def _keep_an_admin(user: User, leaving: bool) -> None:
    """Lock the admins, and refuse if `user` is the last of them and is leaving."""
    # A full lock would deadlock with an admin who holds a club and is writing to its log.
    admins = User.objects.select_for_update(no_key=True).filter(is_superuser=True, is_active=True)
    if leaving and list(admins.order_by("pk")) == [user]:
        raise Conflict(_("This is the site's only admin. Make another admin first."))


def check_login(address: str, username: str, password: str, field: str = "password") -> User:
    """The account with this password and this user name or e-mail address.

    Wrong guesses count against the limits, which are the same whichever of the two is typed.
    """
    known = User.named(username) or _first_with_email(username)
    name = known.key if known else name_key(username)
    limits = {BY_NAME_AND_ADDRESS: f"{name} {address}", BY_NAME: name, BY_ADDRESS: address}
    # Counted before the slow check and given back after it, so that parallel guesses count too.
    with transaction.atomic():
        for limit, who in limits.items():
            limit.spend(who)
    user = authenticate(username=known.username if known else name, password=password)
    if user is None:
        raise Invalid(field, _("The user name or the password is wrong."))
    with transaction.atomic():
        BY_NAME_AND_ADDRESS.forget(limits[BY_NAME_AND_ADDRESS])
        BY_NAME.refund(name)
        BY_ADDRESS.refund(address)
    return user


def _first_with_email(email: str) -> User | None:
    """Nothing checks an address, so it stays with the oldest account that gives it."""
    accounts = User.objects.filter(email=email.strip().lower(), is_active=True).exclude(email="")
    return accounts.order_by("pk").first()


def confirm_password(user: User, address: str, current_password: str) -> None:
    """Check the account's current password before a sensitive change.

    A laptop left open or a leaked token must not be enough to take an account over.
    """
    try:
        check_login(address, user.username, current_password)
    except Invalid:
        raise Invalid("current_password", _("That is not your password.")) from None


def change_password(user: User, address: str, current_password: str, password: str) -> None:
    confirm_password(user, address, current_password)
    _set_password(user, password)
    with transaction.atomic():
        user.save(update_fields=["password"])
        user.links.all().delete()
        log(None, user, "change_password", user)


def change_email(user: User, address: str, current_password: str, email: str) -> None:
    confirm_password(user, address, current_password)
    user.email = _checked_email(email)
    with transaction.atomic():
        user.save(update_fields=["email"])
        user.links.all().delete()
        log(None, user, "change_email", user)


@transaction.atomic
def make_token(user: User, token: str | None = None) -> str:
    """Replace the account's API token. Giving the `token` that it already has changes nothing."""
    token = token or new_secret()
    if ApiToken.objects.filter(user=user, digest=ApiToken.digest_of(token)).exists():
        return token
    _require_never_made(user, token)
    fields = {"digest": ApiToken.digest_of(token), "created_at": timezone.now()}
    ApiToken.objects.update_or_create(user=user, defaults=fields)
    log(None, user, "make_token", user, after=_mark_of(token))
    return token


@transaction.atomic
def revoke_token(user: User) -> None:
    if ApiToken.objects.filter(user=user).delete()[0]:
        log(None, user, "revoke_token", user)


@transaction.atomic
def first_admin_path() -> str | None:
    """Make the link that creates the first admin, and return its path.

    It replaces any earlier such link. Returns None once the site has an admin.
    """
    AccountLink.objects.filter(user=None).delete()
    return None if _has_admin() else reverse("setup", args=[_new_link(None, LINK_LIFETIME)])


def is_first_admin_link(secret: str) -> bool:
    return _live_link(secret).filter(user=None).exists() and not _has_admin()


@transaction.atomic
def create_first_admin(secret: str, username: str, password: str, email: str = "") -> User:
    if _has_admin() or not _live_link(secret).filter(user=None).delete()[0]:
        raise _link_spent()
    return create_account(None, username, password, email, admin=True)


@transaction.atomic
def set_up_site(
    secret: str, username: str, password: str, email: str = "", name: str = "", **options: str
) -> tuple[User, Club | None]:
    """Create the first admin and, if it has a `name`, their club: both or neither."""
    admin = create_first_admin(secret, username, password, email)
    given = {option: value for option, value in options.items() if value}
    return admin, create_club(admin, name, **given) if name else None


@transaction.atomic
def make_password_link(actor: User | None, user: User, secret: str | None = None) -> str:
    """Make a link that sets an account's password, and return its path for an admin to hand over.

    It replaces the account's earlier links. Giving the `secret` of the link that the account
    already has changes nothing.
    """
    if not user.is_active:
        raise Conflict(_("This account is suspended or closed."))
    secret = secret or new_secret()
    if not _live_link(secret).exists():
        _require_never_made(user, secret)
        user.links.all().delete()
        log(None, actor, "make_password_link", user, after=_mark_of(secret))
        _new_link(user, LINK_LIFETIME, secret)
    return reverse("password-set", args=[secret])


@transaction.atomic
def revoke_password_links(actor: User, user: User) -> None:
    if user.links.all().delete()[0]:
        log(None, actor, "revoke_password_links", user)


def _mark_of(secret: str) -> dict[str, str]:
    """What the audit log keeps of a secret: enough to know it again, and no way to use it."""
    return {"mark": ApiToken.digest_of(secret)[:16]}


def _require_never_made(user: User, secret: str) -> None:
    """Refuse a secret that this account has had before.

    A page derives its secret from its form, so that reloading it does not revoke what has just
    been copied. An old page must then neither revive a revoked secret nor replace a newer one.
    """
    events = AuditEvent.objects.filter(subject=subject_of(user))
    if events.filter(after__mark=_mark_of(secret)["mark"]).exists():
        message = _("What this page made earlier has since been used, revoked or replaced.")
        raise Conflict(message, "stale")


def mail_password_links(address: str, email: str) -> None:
    """Queue a link that sets a password for each account with this e-mail address.

    The caller cannot tell whether there was one. `address` is the caller's network address.
    """
    if not settings.SENDS_MAIL:
        raise Conflict(_("This site sends no mail. Ask its admin for a link to set a password."))
    MAILS_BY_ADDRESS.spend(address)
    MAILS_BY_RECIPIENT.spend(email.lower())
    # Several accounts may share one address, as a couple often does.
    for user in User.objects.filter(email=email.lower(), is_active=True).exclude(email="")[:5]:
        path = reverse("password-set", args=[SECRET_TO_COME])
        text = _(
            "To choose a new password for the account %(name)s, open this link within two hours:"
            "\n\n%(link)s\n\nIf you did not ask for this, ignore it: nothing has changed."
        ) % {"name": user.username, "link": settings.SITE_URL + path}
        with transaction.atomic():
            link = _live_link(_new_link(user, LINK_WAITS_FOR)).get()
            queue_link(link, _("Your sixtyfive password"), text)


def owner_of_link(secret: str) -> User | None:
    return User.objects.filter(links__in=_live_link(secret), is_active=True).first()


def reset_password(secret: str, password: str) -> User:
    """Set a password through a one-time link, and return the account."""
    user = owner_of_link(secret)
    if user is None:
        raise _link_spent()
    had_password = user.has_usable_password()
    _set_password(user, password)
    with transaction.atomic():
        if not _live_link(secret).delete()[0]:
            raise _link_spent()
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


def _live_link(secret: str) -> QuerySet[AccountLink]:
    """The link with this secret, unless it has expired."""
    digest = ApiToken.digest_of(secret)
    return AccountLink.objects.filter(digest=digest, expires_at__gt=timezone.now())


def _has_admin() -> bool:
    return User.objects.filter(is_superuser=True, is_active=True).exists()


def _link_spent() -> Conflict:
    return Conflict(_("This link has expired, been used or been revoked."))

"""Checking and changing passwords, with limits on guessing."""

from datetime import timedelta

from django.contrib.auth import authenticate
from django.db import transaction
from django.utils.translation import gettext as _

from clubs.actions.accounts import checked_email, set_checked_password
from clubs.audit import log
from clubs.models import User
from clubs.throttling import Limit
from common.errors import Invalid
from common.names import name_key

# Only failures count. The tight limit is by name and address together, so that one person's
# mistakes stop neither the rest of the hall nor the same account elsewhere.
BY_NAME_AND_ADDRESS = Limit("failures by name and address", 10, timedelta(minutes=15))
BY_NAME = Limit("failures by name", 100, timedelta(minutes=15))
BY_ADDRESS = Limit("failures by address", 1000, timedelta(minutes=15))


def check_login(address: str, username: str, password: str, field: str = "password") -> User:
    """The account with this user name and password. Wrong guesses count against the limits."""
    name = name_key(username)
    limits = {BY_NAME_AND_ADDRESS: f"{name} {address}", BY_NAME: name, BY_ADDRESS: address}
    # Counted before the slow check and given back after it, so that parallel guesses count too.
    with transaction.atomic():
        for limit, who in limits.items():
            limit.spend(who)
    known = User.named(username)
    user = authenticate(username=known.username if known else name, password=password)
    if user is None:
        raise Invalid(field, _("The user name or the password is wrong."))
    with transaction.atomic():
        BY_NAME_AND_ADDRESS.forget(limits[BY_NAME_AND_ADDRESS])
        BY_NAME.refund(name)
        BY_ADDRESS.refund(address)
    return user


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
    set_checked_password(user, password)
    with transaction.atomic():
        user.save(update_fields=["password"])
        user.links.all().delete()
        log(None, user, "change_password", user)


def change_email(user: User, address: str, current_password: str, email: str) -> None:
    confirm_password(user, address, current_password)
    user.email = checked_email(email)
    with transaction.atomic():
        user.save(update_fields=["email"])
        user.links.all().delete()
        log(None, user, "change_email", user)

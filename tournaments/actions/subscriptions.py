"""Asking for mail about one's matches, and stopping it."""

from django.conf import settings
from django.db import transaction
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from clubs import audit
from clubs.mail import cancel_mail
from clubs.models import User
from common.errors import Conflict
from tournaments.models import Subscription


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

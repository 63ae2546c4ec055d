"""Mail that an action queues and a worker sends, so that no request waits for a mail server.

A worker takes a mail before it sends it, and gives it back only if sending fails. So a mail never
goes twice, and a worker that dies in the middle of one loses it.
"""

import logging
import re
from collections.abc import Iterable
from datetime import timedelta
from uuid import uuid4

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import send_mail
from django.core.validators import validate_email
from django.db import models
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from clubs.audit import subject_of
from clubs.models import Mail

# The waits between attempts. After the last, the mail is given up.
RETRIES = (timedelta(minutes=1), timedelta(minutes=10), timedelta(hours=1), timedelta(hours=6))
KEYS_KEPT_FOR = timedelta(days=400)

logger = logging.getLogger(__name__)


def address_in(text: str) -> str:
    """The first e-mail address in a free text such as `06 12 34 56 78, jo@example.org`, if any."""
    for word in re.split(r"[\s,;:<>()/]+", text):
        try:
            validate_email(word.strip("."))
        except ValidationError:
            continue
        return word.strip(".")
    return ""


def queue_mail(to: str, subject: str, body: str, about: models.Model, key: str = "") -> None:
    """Queue a mail, in the action's transaction. With no address or mail server, do nothing.

    Give a `key` where the same mail may be asked for again, as by a chore.
    """
    if not (settings.SENDS_MAIL and to):
        return
    mail = Mail(key=key or uuid4().hex, about=subject_of(about), due_at=Now())
    mail.to, mail.subject, mail.body = to, " ".join(subject.split()), body
    Mail.objects.bulk_create([mail], ignore_conflicts=True)


def cancel_mail(about: Iterable[models.Model]) -> None:
    """Drop what has not been sent yet about these things."""
    _erase(Mail.objects.filter(about__in=[subject_of(thing) for thing in about]))


def due_mail() -> QuerySet[Mail]:
    """The mail to send now. There is none for a worker that has no mail server."""
    return Mail.objects.filter(due_at__lte=Now()) if settings.SENDS_MAIL else Mail.objects.none()


def send_next_mail() -> bool:
    """Send the mail that has waited longest. False if none is due."""
    mail = due_mail().order_by("due_at", "pk").first()
    if mail is None:
        return False
    if not due_mail().filter(pk=mail.pk).update(due_at=None, attempts=mail.attempts + 1):
        return True
    row = Mail.objects.filter(pk=mail.pk)
    try:
        send_mail(mail.subject, mail.body, None, [mail.to])
    except (OSError, ValueError) as error:
        # The error's own text may hold the address.
        logger.warning("The mail about %s failed: %s.", mail.about, type(error).__name__)
        if mail.attempts < len(RETRIES):
            row.exclude(to="").update(due_at=Now() + RETRIES[mail.attempts])
            return True
    _erase(row)
    return True


def forget_old_mail() -> None:
    Mail.objects.filter(created_at__lt=timezone.now() - KEYS_KEPT_FOR).delete()


def _erase(mails: QuerySet[Mail]) -> None:
    mails.update(due_at=None, to="", subject="", body="")

"""Who may be mailed, and how much.

Nobody has proved that an address is theirs, so limits and stop links go by the address, whichever
entry or account gives it. A club for whose organisers no admin vouches has a small allowance.
"""

import hashlib
import re
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils import timezone

from clubs.models import Club, Mail, Mailbox, Membership

MOST_A_DAY_TO_AN_ADDRESS = 50
# From clubs that nobody vouches for. Accounts are free to make, so they also share one limit.
UNVOUCHED_A_DAY_TO_AN_ADDRESS = 5
UNVOUCHED_A_DAY_BY_AN_ACCOUNT = 30
UNVOUCHED_A_DAY_BY_ALL = 200


def address_in(text: str) -> str:
    """The first e-mail address in a free text such as `06 12 34 56 78, jo@example.org`, if any."""
    for word in re.split(r"[\s,;:<>()/]+", text):
        try:
            validate_email(word.strip("."))
        except ValidationError:
            continue
        return word.strip(".")
    return ""


def mailbox_of(address: str) -> Mailbox:
    return Mailbox.objects.get_or_create(digest=_digest_of(address))[0]


def has_stopped(address: str) -> bool:
    return Mailbox.objects.filter(digest=_digest_of(address), stopped=True).exists()


def _digest_of(address: str) -> str:
    """What tells one mailbox from another. `Jo+1@example.org` is `jo@example.org`."""
    return hashlib.sha256(re.sub(r"\+[^@]*@", "@", address.lower()).encode()).hexdigest()


def unvouched_organiser(club: Club) -> int | None:
    """The account whose allowance a club's mail uses. None if an admin vouches for an organiser."""
    organisers = club.memberships.filter(role=Membership.Role.ORGANISER).order_by("user_id")
    rows = list(organisers.values_list("user", "user__vouched", "user__is_superuser"))
    if not rows or any(is_vouched or is_admin for _pk, is_vouched, is_admin in rows):
        return None
    return int(rows[0][0])


def has_room(mailbox: Mailbox, unvouched: int | None) -> bool:
    """Whether one more mail is within the limits of the last 24 hours."""
    recent = Mail.objects.filter(created_at__gt=timezone.now() - timedelta(days=1))
    recent = recent.exclude(mailbox=None)
    counts = [(recent.filter(mailbox=mailbox), MOST_A_DAY_TO_AN_ADDRESS)]
    if unvouched:
        of_all = recent.exclude(unvouched=None)
        counts += [
            (of_all.filter(mailbox=mailbox), UNVOUCHED_A_DAY_TO_AN_ADDRESS),
            (of_all.filter(unvouched=unvouched), UNVOUCHED_A_DAY_BY_AN_ACCOUNT),
            (of_all, UNVOUCHED_A_DAY_BY_ALL),
        ]
    return all(mails.count() < most for mails, most in counts)

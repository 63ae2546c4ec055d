"""Secrets that a page shows once: an API token, and a link that sets a password.

The page derives the secret from its form, so that reloading it asks for the same secret again
instead of for a new one, which would revoke what has just been copied.
"""

from django.utils.translation import gettext as _

from clubs.audit import subject_of
from clubs.models import ApiToken, AuditEvent, User
from common.errors import Conflict


def mark_of(secret: str) -> dict[str, str]:
    """What the audit log keeps of a secret: enough to know it again, and no way to use it."""
    return {"mark": ApiToken.digest_of(secret)[:16]}


def require_never_made(user: User, secret: str) -> None:
    """Refuse a secret that this account has had before.

    An old page must neither revive a revoked secret nor replace a newer one.
    """
    events = AuditEvent.objects.filter(subject=subject_of(user))
    if events.filter(after__mark=mark_of(secret)["mark"]).exists():
        message = _("What this page made earlier has since been used, revoked or replaced.")
        raise Conflict(message, "stale")

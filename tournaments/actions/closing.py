"""Making a tournament's public pages follow its closing time."""

from django.db.models import F
from django.utils import timezone

from tournaments.lock import raise_revision
from tournaments.models import Tournament


def show_closed_entries() -> None:
    """Raise the revision of each tournament whose entries have closed since it last changed.

    Its pages are cached by revision, so they would otherwise go on inviting entries.
    """
    closed = Tournament.objects.filter(
        status=Tournament.Status.OPEN,
        entries_close_at__lte=timezone.now(),
        changed_at__lt=F("entries_close_at"),
    )
    for pk in closed.values_list("pk", flat=True):
        raise_revision(pk)

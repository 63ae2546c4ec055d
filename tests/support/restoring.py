"""Restoring a backup over the test's own database."""

from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.utils import timezone

from games.models import Table
from sixtyfive.backups.replaced_site import ReplacedSite
from sixtyfive.backups.restoring import replace_rows
from tournaments.models import Tournament


def restore(backup, lost=False):
    """As `take_over` does, in the test's own database. A `lost` site cannot be read."""
    if lost:
        Table.objects.all().delete()
        Tournament.objects.update(seed="another")
    replaced = ReplacedSite()
    check_constraints()
    replace_rows(backup)
    check_constraints()
    ContentType.objects.clear_cache()
    replaced.carry_over(timezone.now(), None)


def check_constraints():
    """PostgreSQL will not empty a table while its deferred checks are pending."""
    transaction.get_connection().check_constraints()

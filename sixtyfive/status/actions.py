"""Backups, as the status page and the API offer them."""

import logging
import sqlite3

from django.db import DatabaseError
from django.http import FileResponse, Http404
from django.utils.translation import gettext as _

from clubs import audit
from clubs.models import User
from common.errors import Conflict
from sixtyfive.backups.saving import KeptBackup, keep_backup, kept_backups
from sixtyfive.data_folder import HostingError
from sixtyfive.models import BackupLog

logger = logging.getLogger(__name__)


def back_up(actor: User) -> KeptBackup:
    """Make a backup now. If that fails, the earlier ones are untouched."""
    try:
        path = keep_backup("manual")
    except (OSError, DatabaseError, sqlite3.Error, HostingError) as error:
        logger.exception("A backup failed.")
        message = _("The backup failed: %(cause)s. Put that right on the server, and try again.")
        raise Conflict(message % {"cause": str(error).rstrip(".")}, "backup_failed") from None
    audit.log(None, actor, "back_up", BackupLog.objects.create(), after={"file": path.name})
    return KeptBackup.at(path)


def download(name: str) -> FileResponse:
    """Send a kept backup. `name` is looked up among them, and is never joined to a path."""
    for backup in kept_backups():
        if backup.name == name:
            response = FileResponse(backup.path.open("rb"), as_attachment=True)
            response["Cache-Control"] = "no-store"
            return response
    raise Http404

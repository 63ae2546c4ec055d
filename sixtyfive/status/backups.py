"""Backups, as the status page and the API offer them."""

from django.http import FileResponse, Http404

from clubs import audit
from clubs.models import User
from sixtyfive.backups.shelf import KeptBackup, keep_backup, kept_backups
from sixtyfive.models import BackupLog


def back_up(actor: User) -> KeptBackup:
    path = keep_backup("manual")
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

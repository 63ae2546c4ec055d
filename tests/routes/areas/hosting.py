from sixtyfive.backups.saving import backups_folder
from tests.routes.route import ADMIN, EVERYONE, Route
from tests.support.factories import queue_bot_match


def kept_backup(world):
    path = backups_folder() / "sixtyfive-2026-01-01-000000-manual.zip"
    path.parent.mkdir(exist_ok=True)
    path.touch()
    return [path.name]


def failed_match(world):
    return [queue_bot_match(status="failed").pk]


ROUTES = [
    Route("healthz", EVERYONE),
    Route("metrics", ADMIN),
    Route("status", ADMIN),
    Route("status-run-again", ADMIN, failed_match, "POST", status=302),
    Route("status-run-all-again", ADMIN, method="POST", status=302),
    Route("back-up", ADMIN, method="POST", status=302),
    Route("backup-download", ADMIN, kept_backup),
    Route("api-status", ADMIN),
    Route("api-backups", ADMIN),
    Route("api-backups", ADMIN, method="POST"),
    Route("api-backup", ADMIN, kept_backup),
]

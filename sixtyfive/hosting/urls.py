"""The addresses that serve whoever hosts the site."""

from django.urls import path

from sixtyfive.hosting.health import healthz
from sixtyfive.status import pages as status
from sixtyfive.status.api import BackupsView, BackupView, StatusView
from sixtyfive.status.metrics import MetricsView

page_urls = [
    path("healthz", healthz, name="healthz"),
    path("metrics", MetricsView.as_view(), name="metrics"),
    path("status/", status.status, name="status"),
    path("status/run-again/", status.run_again, name="status-run-all-again"),
    path("status/run-again/<int:id>/", status.run_again, name="status-run-again"),
    path("status/backups/", status.back_up, name="back-up"),
    path("status/backups/<str:name>", status.download_backup, name="backup-download"),
]

api_urls = [
    path("status/", StatusView.as_view(), name="api-status"),
    path("backups/", BackupsView.as_view(), name="api-backups"),
    path("backups/<str:name>/", BackupView.as_view(), name="api-backup"),
]

"""The addresses of the pages and API routes for status."""

from django.urls import URLPattern, URLResolver, path

from sixtyfive.status import api, metrics, pages

page_urls: list[URLPattern | URLResolver] = [
    path("healthz", pages.healthz, name="healthz"),
    path("metrics", metrics.MetricsView.as_view(), name="metrics"),
    path("status/", pages.status, name="status"),
    path("status/run-again/", pages.run_again, name="status-run-all-again"),
    path("status/run-again/<int:id>/", pages.run_again, name="status-run-again"),
    path("status/backups/", pages.back_up, name="back-up"),
    path("status/backups/<str:name>", pages.download_backup, name="backup-download"),
]

api_urls: list[URLPattern | URLResolver] = [
    path("status/", api.StatusView.as_view(), name="api-status"),
    path("backups/", api.BackupsView.as_view(), name="api-backups"),
    path("backups/<str:name>/", api.BackupView.as_view(), name="api-backup"),
]

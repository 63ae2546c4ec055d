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
    path("status/second-folder/", pages.choose_second_folder, name="second-folder"),
    path("status/restore/", pages.restore, name="restore"),
    path("setup/<str:secret>/restore/", pages.restore_new_site, name="setup-restore"),
    path("restoring/<str:ticket>/", pages.restoring, name="restoring"),
]

api_urls: list[URLPattern | URLResolver] = [
    path("status/", api.StatusView.as_view(), name="api-status"),
    path("backups/", api.BackupsView.as_view(), name="api-backups"),
    path("backups/<str:name>/", api.BackupView.as_view(), name="api-backup"),
    path("backup-copy/", api.SecondFolderView.as_view(), name="api-backup-copy"),
    path("restores/", api.RestoresView.as_view(), name="api-restores"),
    path("restores/<str:ticket>/", api.RestoreView.as_view(), name="api-restore"),
]

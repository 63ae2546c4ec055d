"""The addresses of the pages and API routes for importing past results."""

from django.urls import URLPattern, URLResolver, path

from ratings.importing import api, pages

page_urls: list[URLPattern | URLResolver] = [
    path("clubs/<int:pk>/history/", pages.import_page, name="history-import"),
    path("history/<int:pk>/undo/", pages.undo_page, name="history-undo"),
]

api_urls: list[URLPattern | URLResolver] = [
    path("clubs/<int:pk>/history/", api.HistoryImportList.as_view(), name="api-history-imports"),
    path("history/<int:pk>/", api.HistoryImportDetail.as_view(), name="api-history-import"),
]

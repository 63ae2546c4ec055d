"""The addresses of the pages and API routes for importing."""

from django.urls import URLPattern, URLResolver, path

from tournaments.entries.importing import api, pages

page_urls: list[URLPattern | URLResolver] = [
    path("tournaments/<int:pk>/import/", pages.entry_import, name="entry-import"),
]

api_urls: list[URLPattern | URLResolver] = [
    path(
        "tournaments/<int:pk>/entries/import/", api.EntryImport.as_view(), name="api-entry-import"
    ),
    path(
        "tournaments/<int:pk>/entries/import/preview/",
        api.EntryPreview.as_view(),
        name="api-entry-preview",
    ),
]

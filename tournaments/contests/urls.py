"""The addresses of a contest's pages and API routes."""

from django.urls import URLPattern, URLResolver, path

from tournaments.contests import api, pages

page_urls: list[URLPattern | URLResolver] = [
    path("clubs/<int:pk>/contests/new/", pages.new_page, name="contest-new"),
    path("tournaments/<int:pk>/submit/", pages.submit_page, name="contest-submit"),
    path("tournaments/<int:pk>/control/start/", pages.start_page, name="contest-start"),
    path("tournaments/<int:pk>/control/class-link/", pages.make_link, name="contest-link"),
    path(
        "tournaments/<int:pk>/authors.<spreadsheet:file_type>",
        pages.authors_file,
        name="contest-authors",
    ),
    path("tournaments/<int:pk>/sources.zip", pages.sources_file, name="contest-sources"),
]

api_urls: list[URLPattern | URLResolver] = [
    path(
        "tournaments/<int:pk>/submissions/",
        api.Submissions.as_view(),
        name="api-contest-submissions",
    ),
    path("tournaments/<int:pk>/authors/", api.Authors.as_view(), name="api-contest-authors"),
    path("tournaments/<int:pk>/sources/", api.Sources.as_view(), name="api-contest-sources"),
]

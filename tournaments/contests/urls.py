"""The addresses of a contest's pages and API routes."""

from django.urls import URLPattern, URLResolver, path

from tournaments.contests import api as views
from tournaments.contests import pages

CONTEST = "tournaments/<int:pk>"

page_urls: list[URLPattern | URLResolver] = [
    path("clubs/<int:pk>/contests/new/", pages.new_page, name="contest-new"),
    path(f"{CONTEST}/submit/", pages.submit_page, name="contest-submit"),
    path(f"{CONTEST}/control/start/", pages.start_page, name="contest-start"),
    path(f"{CONTEST}/control/class-link/", pages.make_link, name="contest-link"),
    path(
        f"{CONTEST}/authors.<spreadsheet:file_type>",
        pages.authors_file,
        name="contest-authors",
    ),
    path(f"{CONTEST}/sources.zip", pages.sources_file, name="contest-sources"),
]
api_urls: list[URLPattern | URLResolver] = [
    path(f"{CONTEST}/submissions/", views.Submissions.as_view(), name="api-contest-submissions"),
    path(f"{CONTEST}/authors/", views.Authors.as_view(), name="api-contest-authors"),
    path(f"{CONTEST}/sources/", views.Sources.as_view(), name="api-contest-sources"),
]

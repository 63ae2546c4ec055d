"""The addresses of a contest's pages and API routes."""

from django.urls import URLPattern, URLResolver, path

from tournaments.contests import api as views
from tournaments.contests import author_pages, organiser_pages

CONTEST = "tournaments/<int:pk>"

page_urls: list[URLPattern | URLResolver] = [
    path("clubs/<int:pk>/contests/new/", organiser_pages.new_page, name="contest-new"),
    path(f"{CONTEST}/submit/", author_pages.submit_page, name="contest-submit"),
    path(f"{CONTEST}/control/start/", organiser_pages.start_page, name="contest-start"),
    path(f"{CONTEST}/control/class-link/", organiser_pages.make_link, name="contest-link"),
    path(
        f"{CONTEST}/authors.<spreadsheet:file_type>",
        organiser_pages.authors_file,
        name="contest-authors",
    ),
    path(f"{CONTEST}/sources.zip", organiser_pages.sources_file, name="contest-sources"),
]
api_urls: list[URLPattern | URLResolver] = [
    path(f"{CONTEST}/submissions/", views.Submissions.as_view(), name="api-contest-submissions"),
    path(f"{CONTEST}/authors/", views.Authors.as_view(), name="api-contest-authors"),
    path(f"{CONTEST}/sources/", views.Sources.as_view(), name="api-contest-sources"),
]

"""The addresses of the pages and API routes for results."""

from django.urls import URLPattern, URLResolver, path

from tournaments.results import pages

page_urls: list[URLPattern | URLResolver] = [
    path(
        "tournaments/<int:pk>/control/rounds/<int:number>/scores/",
        pages.slips_page,
        name="round-scores",
    ),
    path("matches/<int:pk>/score/", pages.score_page, name="match-score"),
    path("matches/<int:pk>/confirm/", pages.confirm_page, name="match-confirm"),
    path("matches/<int:pk>/clear/", pages.clear_page, name="match-clear"),
    path("slips/<int:pk>/", pages.slip_page, name="match-slip"),
]

api_urls: list[URLPattern | URLResolver] = []

"""The addresses of the views for a wall, for paper and for other sites."""

from django.urls import URLPattern, URLResolver, path

from tournaments.display import hall_pages, match_pages

ONE = "tournaments/<int:pk>"

page_urls: list[URLPattern | URLResolver] = [
    path("matches/<int:pk>/", match_pages.match_page, name="match"),
    path("matches/<int:pk>/review/", match_pages.review_page, name="match-review"),
    path(f"{ONE}/wall/", hall_pages.wall, name="tournament-wall"),
    path(f"{ONE}/embed/", hall_pages.embed, name="tournament-embed"),
    path(f"{ONE}/share/", hall_pages.share, name="tournament-share"),
    path(f"{ONE}/print/standings/", hall_pages.standings, name="print-standings"),
    path(f"{ONE}/print/pairings/<int:number>/", hall_pages.pairings, name="print-pairings"),
    path(f"{ONE}/print/slips/<int:number>/", hall_pages.slips, name="print-slips"),
]
api_urls: list[URLPattern | URLResolver] = []

"""The addresses of the views for a wall, for paper and for other sites."""

from django.urls import URLPattern, URLResolver, path

from tournaments.pages.public import display, match, paper

ONE = "tournaments/<int:pk>"

page_urls: list[URLPattern | URLResolver] = [
    path("matches/<int:pk>/", match.match_page, name="match"),
    path("matches/<int:pk>/review/", match.review_page, name="match-review"),
    path(f"{ONE}/wall/", display.wall, name="tournament-wall"),
    path(f"{ONE}/embed/", display.embed, name="tournament-embed"),
    path(f"{ONE}/share/", display.share, name="tournament-share"),
    path(f"{ONE}/print/standings/", paper.standings, name="print-standings"),
    path(f"{ONE}/print/pairings/<int:number>/", paper.pairings, name="print-pairings"),
    path(f"{ONE}/print/slips/<int:number>/", paper.slips, name="print-slips"),
]
api_urls: list[URLPattern | URLResolver] = []

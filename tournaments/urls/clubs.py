"""The addresses of a club that reach into its tournaments."""

from django.urls import URLPattern, URLResolver, path

from tournaments.setup import pages
from tournaments.setup.api import ClubDetail

page_urls: list[URLPattern | URLResolver] = [
    path("clubs/<int:pk>/", pages.club_page, name="club"),
    path("clubs/<int:pk>/delete/", pages.delete_club_page, name="club-delete"),
]
api_urls: list[URLPattern | URLResolver] = [
    path("clubs/<int:pk>/", ClubDetail.as_view(), name="api-club"),
]

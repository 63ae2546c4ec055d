"""The addresses of a club that reach into its tournaments."""

from django.urls import URLPattern, URLResolver, path

from tournaments.api.clubs import ClubDetail
from tournaments.pages.public import club

page_urls: list[URLPattern | URLResolver] = [
    path("clubs/<int:pk>/", club.club_page, name="club"),
    path("clubs/<int:pk>/delete/", club.delete_club_page, name="club-delete"),
]
api_urls: list[URLPattern | URLResolver] = [
    path("clubs/<int:pk>/", ClubDetail.as_view(), name="api-club"),
]

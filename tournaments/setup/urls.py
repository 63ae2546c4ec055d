"""The addresses of the pages and API routes for setup."""

from django.urls import URLPattern, URLResolver, path
from rest_framework.routers import SimpleRouter

from tournaments.setup import api, pages

router = SimpleRouter(use_regex_path=False)
router.register("tournaments", api.TournamentViewSet, "api-tournament")

page_urls: list[URLPattern | URLResolver] = [
    path("clubs/<int:pk>/", pages.club_page, name="club"),
    path("clubs/<int:pk>/delete/", pages.delete_club_page, name="club-delete"),
    path("clubs/<int:pk>/tournaments/new/", pages.new_page, name="tournament-new"),
    path("tournaments/<int:pk>/control/settings/", pages.settings_page, name="tournament-settings"),
    path("tournaments/<int:pk>/control/delete/", pages.delete_page, name="tournament-delete"),
]

api_urls: list[URLPattern | URLResolver] = [
    path("clubs/<int:pk>/", api.ClubDetail.as_view(), name="api-club"),
    *router.urls,
]

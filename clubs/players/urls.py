"""The addresses of the pages and API routes for a club's players."""

from django.urls import URLPattern, URLResolver, path

from clubs.players import api, pages

page_urls: list[URLPattern | URLResolver] = [
    path("clubs/<int:pk>/players/", pages.player_list, name="club-players"),
]

api_urls: list[URLPattern | URLResolver] = [
    path("clubs/<int:pk>/players/", api.PlayerList.as_view(), name="api-club-players"),
]

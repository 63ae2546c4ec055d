"""The addresses of the pages and API routes for replays and reviews."""

from django.urls import URLPattern, URLResolver, path

from games.replay import api, pages

page_urls: list[URLPattern | URLResolver] = [
    path("tables/<uuid:pk>/replay/", pages.replay_page, name="table-replay"),
]

api_urls: list[URLPattern | URLResolver] = [
    path("matches/<int:id>/review/", api.ReviewView.as_view(), name="api-match-review"),
    path("tables/<uuid:pk>/review/", api.TableReviewView.as_view(), name="api-table-review"),
]

"""The addresses of the online tables' pages and API routes."""

from django.urls import URLPattern, URLResolver, path
from rest_framework.routers import SimpleRouter

from games.online import pages as views
from games.online.api import TableEvents, TableViewSet
from games.online.replay_pages import replay_page

router = SimpleRouter(use_regex_path=False)
router.register("tables", TableViewSet, basename="api-table")

page_urls: list[URLPattern | URLResolver] = [
    path("tables/new/", views.open_page, name="table-open"),
    path("clubs/<int:club_id>/tables/new/", views.open_page, name="club-table-open"),
    path("tables/<uuid:pk>/replay/", replay_page, name="table-replay"),
    path("tables/<uuid:pk>/", views.table_page, name="table"),
    path("tables/<uuid:pk>/seat/<slug:token>/", views.seat_link, name="table-seat"),
]
api_urls: list[URLPattern | URLResolver] = [
    path("tables/<uuid:pk>/events/", TableEvents.as_view(), name="api-table-events"),
    *router.urls,
]

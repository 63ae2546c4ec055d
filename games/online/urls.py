from django.urls import URLPattern, URLResolver, path
from rest_framework.routers import SimpleRouter

from games.online import pages as views
from games.online.api import TableEvents, TableViewSet

router = SimpleRouter(use_regex_path=False)
router.register("tables", TableViewSet, basename="api-table")

pages: list[URLPattern | URLResolver] = [
    path("tables/<uuid:pk>/", views.table_page, name="table"),
    path("tables/<uuid:pk>/seat/<slug:token>/", views.seat_link, name="table-seat"),
]
api: list[URLPattern | URLResolver] = [
    path("tables/<uuid:pk>/events/", TableEvents.as_view(), name="api-table-events"),
    *router.urls,
]

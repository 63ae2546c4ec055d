"""The addresses of the pages and API routes for online tables and practice."""

from django.urls import URLPattern, URLResolver, path
from django.views.generic import TemplateView
from rest_framework.routers import SimpleRouter

from games.online import api, pages

router = SimpleRouter(use_regex_path=False)
router.register("practice", api.PracticeViewSet, basename="api-practice")
router.register("tables", api.TableViewSet, basename="api-table")

page_urls: list[URLPattern | URLResolver] = [
    path("rules/", TemplateView.as_view(template_name="games/rules.html"), name="rules"),
    path("play/", pages.practice_lobby, name="practice"),
    path("play/<uuid:pk>/", pages.practice_page, name="practice-game"),
    path("tables/new/", pages.open_page, name="table-open"),
    path("clubs/<int:club_id>/tables/new/", pages.open_page, name="club-table-open"),
    path("tables/<uuid:pk>/", pages.table_page, name="table"),
    path("tables/<uuid:pk>/seat/<slug:token>/", pages.seat_link, name="table-seat"),
]

api_urls: list[URLPattern | URLResolver] = [
    path("tables/<uuid:pk>/events/", api.TableEvents.as_view(), name="api-table-events"),
    *router.urls,
]

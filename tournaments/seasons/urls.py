"""The addresses of a season's pages and API routes."""

from django.urls import URLPattern, URLResolver, path
from rest_framework.routers import SimpleRouter

from tournaments.seasons import pages as views
from tournaments.seasons.api import SeasonExport, SeasonViewSet

ONE = "seasons/<int:pk>"

router = SimpleRouter(use_regex_path=False)
router.register("seasons", SeasonViewSet, basename="api-season")

page_urls: list[URLPattern | URLResolver] = [
    path("clubs/<int:club_id>/seasons/new/", views.new_season, name="season-new"),
    path(f"{ONE}/", views.season_page, name="season"),
    path(f"{ONE}/edit/", views.edit_season, name="season-edit"),
    path(f"{ONE}/delete/", views.remove_season, name="season-delete"),
    path(f"{ONE}/standings.<spreadsheet:file_type>", views.season_file, name="season-export"),
]
api_urls: list[URLPattern | URLResolver] = [
    *router.urls,
    path(f"{ONE}/export/", SeasonExport.as_view(), name="api-season-export"),
]

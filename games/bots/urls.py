"""The addresses of the pages and API routes for bots."""

from django.urls import URLPattern, URLResolver, path
from rest_framework.routers import SimpleRouter

from games.bots import api, pages

router = SimpleRouter(use_regex_path=False)
router.register("bots", api.BotViewSet, "api-bot")

page_urls: list[URLPattern | URLResolver] = [
    path("bots/upload/", pages.upload, name="bot-upload"),
    path("bots/guide/", pages.guide, name="bot-guide"),
    path("bots/starters/<slug:language>.zip", pages.starter_zip, name="bot-starter-zip"),
    path("bots/starter.py", pages.starter_file, name="bot-starter"),
    path("bots/<int:pk>/change/", pages.change, name="bot-change"),
    path("bots/<int:pk>/disable/", pages.disable, name="bot-disable"),
    path("bots/<int:pk>/logs/", pages.logs, name="bot-logs"),
    path("bots/versions/<int:pk>/records.jsonl", pages.records, name="bot-records"),
    path("bots/versions/<int:pk>/choose/", pages.choose, name="bot-choose"),
    path("bots/versions/<int:pk>/source/", pages.source, name="bot-source"),
]

api_urls: list[URLPattern | URLResolver] = [*router.urls]

"""The addresses of the bots' pages and API routes."""

from django.urls import URLPattern, URLResolver, path
from rest_framework.routers import SimpleRouter

from games.api.bots import BotViewSet
from games.pages import bot_guide, bots

router = SimpleRouter(use_regex_path=False)
router.register("bots", BotViewSet, "api-bot")

page_urls: list[URLPattern | URLResolver] = [
    path("bots/upload/", bots.upload, name="bot-upload"),
    path("bots/guide/", bot_guide.guide, name="bot-guide"),
    path("bots/starters/<slug:language>.zip", bot_guide.starter_zip, name="bot-starter-zip"),
    path("bots/starter.py", bots.starter_file, name="bot-starter"),
    path("bots/<int:pk>/change/", bots.change, name="bot-change"),
    path("bots/<int:pk>/disable/", bots.disable, name="bot-disable"),
    path("bots/<int:pk>/logs/", bots.logs, name="bot-logs"),
    path("bots/versions/<int:pk>/records.jsonl", bots.records, name="bot-records"),
    path("bots/versions/<int:pk>/choose/", bots.choose, name="bot-choose"),
    path("bots/versions/<int:pk>/source/", bots.source, name="bot-source"),
]
api_urls: list[URLPattern | URLResolver] = [*router.urls]

from django.urls import URLPattern, URLResolver, path

from tournaments.ladder import bot_pages as bots
from tournaments.ladder import pages as ladder
from tournaments.ladder.api import DiscardView, LadderStandingsView, LadderView

pages: list[URLPattern | URLResolver] = [
    path("bots/", bots.bot_list, name="bot-list"),
    path("bots/<int:pk>/", bots.bot_page, name="bot"),
    path("bots/versions/<int:pk>/discard/", bots.discard, name="bot-discard"),
    path("ladder/", ladder.ladder, name="ladder"),
    path("ladder/budget/", ladder.budget, name="ladder-budget"),
]
api: list[URLPattern | URLResolver] = [
    path("bots/<int:pk>/discard/", DiscardView.as_view(), name="api-bot-discard"),
    path("ladder/", LadderView.as_view(), name="api-ladder"),
    path("ladder/standings/", LadderStandingsView.as_view(), name="api-ladder-standings"),
]

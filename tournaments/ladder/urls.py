"""The addresses of the ladder's pages and API routes."""

from django.urls import URLPattern, URLResolver, path

from tournaments.ladder import bot_pages as bots
from tournaments.ladder import challenge_api, challenge_pages
from tournaments.ladder import pages as ladder
from tournaments.ladder.api import DiscardView, LadderStandingsView, LadderView, RatingView

page_urls: list[URLPattern | URLResolver] = [
    path("bots/", bots.bot_list, name="bot-list"),
    path("bots/<int:pk>/", bots.bot_page, name="bot"),
    path("bots/versions/<int:pk>/discard/", bots.discard, name="bot-discard"),
    path("bots/versions/<int:pk>/matches/", bots.match_list, name="bot-matches"),
    path("bots/versions/<int:pk>/challenge/", challenge_pages.challenge, name="bot-challenge"),
    path("ladder/", ladder.ladder, name="ladder"),
    path("ladder/budget/", ladder.budget, name="ladder-budget"),
]
api_urls: list[URLPattern | URLResolver] = [
    path("bots/<int:pk>/discard/", DiscardView.as_view(), name="api-bot-discard"),
    path("bots/<int:pk>/rating/", RatingView.as_view(), name="api-bot-rating"),
    path("bots/<int:pk>/challenge/", challenge_api.Challenges.as_view(), name="api-bot-challenge"),
    path("ladder/", LadderView.as_view(), name="api-ladder"),
    path("ladder/standings/", LadderStandingsView.as_view(), name="api-ladder-standings"),
]

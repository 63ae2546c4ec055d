"""The addresses of the pages and API routes for the ladder and its bots."""

from django.urls import URLPattern, URLResolver, path

from ladder import api, pages

page_urls: list[URLPattern | URLResolver] = [
    path("bots/", pages.bot_list, name="bot-list"),
    path("bots/<int:pk>/", pages.bot_page, name="bot"),
    path("bots/versions/<int:pk>/discard/", pages.discard, name="bot-discard"),
    path("bots/versions/<int:pk>/matches/", pages.match_list, name="bot-matches"),
    path("bots/versions/<int:pk>/challenge/", pages.challenge, name="bot-challenge"),
    path("ladder/", pages.ladder_page, name="ladder"),
    path("ladder/budget/", pages.budget, name="ladder-budget"),
]

api_urls: list[URLPattern | URLResolver] = [
    path("bots/<int:pk>/discard/", api.DiscardView.as_view(), name="api-bot-discard"),
    path("bots/<int:pk>/rating/", api.RatingView.as_view(), name="api-bot-rating"),
    path("bots/<int:pk>/challenge/", api.Challenges.as_view(), name="api-bot-challenge"),
    path("ladder/", api.LadderView.as_view(), name="api-ladder"),
    path("ladder/standings/", api.LadderStandingsView.as_view(), name="api-ladder-standings"),
]

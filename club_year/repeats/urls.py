"""The addresses of the pages and API routes for repeats."""

from django.urls import URLPattern, URLResolver, path

from club_year.repeats import api, pages

page_urls: list[URLPattern | URLResolver] = [
    path("tournaments/<int:pk>/control/copy/", pages.copy_page, name="tournament-copy"),
    path("tournaments/<int:pk>/control/repeat/", pages.repeat_page, name="tournament-repeat"),
    path("tournaments/<int:pk>/control/regulars/", pages.regulars_page, name="tournament-regulars"),
]

api_urls: list[URLPattern | URLResolver] = [
    path("tournaments/<int:pk>/copy/", api.Copy.as_view(), name="api-tournament-copy"),
    path("tournaments/<int:pk>/repeat/", api.Repeating.as_view(), name="api-tournament-repeat"),
    path("tournaments/<int:pk>/regulars/", api.Regulars.as_view(), name="api-tournament-regulars"),
]

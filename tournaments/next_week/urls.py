"""The addresses for copying and repeating a tournament."""

from django.urls import URLPattern, URLResolver, path

from tournaments.next_week import pages as views
from tournaments.next_week.api import Copy, Regulars, Repeating

ONE = "tournaments/<int:pk>"

page_urls: list[URLPattern | URLResolver] = [
    path(f"{ONE}/control/copy/", views.copy_page, name="tournament-copy"),
    path(f"{ONE}/control/repeat/", views.repeat_page, name="tournament-repeat"),
    path(f"{ONE}/control/regulars/", views.regulars_page, name="tournament-regulars"),
]
api_urls: list[URLPattern | URLResolver] = [
    path(f"{ONE}/copy/", Copy.as_view(), name="api-tournament-copy"),
    path(f"{ONE}/repeat/", Repeating.as_view(), name="api-tournament-repeat"),
    path(f"{ONE}/regulars/", Regulars.as_view(), name="api-tournament-regulars"),
]

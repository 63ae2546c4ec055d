from django.urls import URLPattern, URLResolver, path

from sixtyfive.home.pages import home, tournament_list

pages: list[URLPattern | URLResolver] = [
    path("", home, name="home"),
    path("tournaments/", tournament_list, name="tournament-list"),
]
api: list[URLPattern | URLResolver] = []

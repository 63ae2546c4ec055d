"""The addresses of an online tournament's tables and deals."""

from django.urls import URLPattern, URLResolver, path

from tournaments.online import api as routes
from tournaments.online import pages as views

ONE = "tournaments/<int:pk>"

page_urls: list[URLPattern | URLResolver] = [
    path(f"{ONE}/control/tables/", views.tables_page, name="tournament-tables"),
    path(f"{ONE}/rounds/<int:round>/deals/<int:deal>/", views.deal_page, name="tournament-deal"),
]
api_urls: list[URLPattern | URLResolver] = [
    path(f"{ONE}/tables/", routes.TournamentTables.as_view(), name="api-tournament-tables"),
    path(f"{ONE}/rounds/<int:number>/deals/", routes.RoundDeals.as_view(), name="api-round-deals"),
    path("entries/<int:pk>/seats/", routes.EntrySeats.as_view(), name="api-entry-seats"),
]

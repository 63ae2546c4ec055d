"""The addresses of an online tournament's pages and API routes."""

from django.urls import URLPattern, URLResolver, path

from tournaments.online import api, pages

page_urls: list[URLPattern | URLResolver] = [
    path("tournaments/<int:pk>/control/tables/", pages.tables_page, name="tournament-tables"),
    path(
        "tournaments/<int:pk>/rounds/<int:round>/deals/<int:deal>/",
        pages.deal_page,
        name="tournament-deal",
    ),
]

api_urls: list[URLPattern | URLResolver] = [
    path(
        "tournaments/<int:pk>/tables/", api.TournamentTables.as_view(), name="api-tournament-tables"
    ),
    path(
        "tournaments/<int:pk>/rounds/<int:number>/deals/",
        api.RoundDeals.as_view(),
        name="api-round-deals",
    ),
    path("entries/<int:pk>/seats/", api.EntrySeats.as_view(), name="api-entry-seats"),
]

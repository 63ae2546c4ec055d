"""The addresses of the pages and API routes for rounds."""

from django.urls import URLPattern, URLResolver, path

from tournaments.rounds import api, pages

page_urls: list[URLPattern | URLResolver] = [
    path("tournaments/<int:pk>/control/pair/", pages.pair_page, name="tournament-pair"),
    path("tournaments/<int:pk>/control/swap/", pages.swap_page, name="tournament-swap"),
    path("tournaments/<int:pk>/control/seat/", pages.seat_page, name="tournament-seat"),
    path("tournaments/<int:pk>/control/ties/<int:entry>/", pages.tie_page, name="tournament-tie"),
    path("tournaments/<int:pk>/control/clock/", pages.clock_page, name="tournament-clock"),
    path("tournaments/<int:pk>/control/finish/", pages.finish_page, name="tournament-finish"),
    path("tournaments/<int:pk>/control/reopen/", pages.reopen_page, name="tournament-reopen"),
    path("tournaments/<int:pk>/control/retry/", pages.retry_page, name="tournament-retry"),
    path(
        "tournaments/<int:pk>/control/rounds/<int:number>/by-hand/",
        pages.by_hand_page,
        name="round-by-hand",
    ),
    path(
        "tournaments/<int:pk>/control/rounds/<int:number>/undo/", pages.undo_page, name="round-undo"
    ),
]

api_urls: list[URLPattern | URLResolver] = [
    path("tournaments/<int:pk>/ties/", api.Ties.as_view(), name="api-ties"),
    path("tournaments/<int:pk>/queue/", api.TournamentQueue.as_view(), name="api-tournament-queue"),
    path("tournaments/<int:pk>/rounds/", api.Rounds.as_view(), name="api-rounds"),
    path("tournaments/<int:pk>/swap/", api.Swap.as_view(), name="api-swap"),
    path("tournaments/<int:pk>/seat/", api.Seat.as_view(), name="api-seat"),
    path("tournaments/<int:pk>/clock/", api.Clock.as_view(), name="api-clock"),
]

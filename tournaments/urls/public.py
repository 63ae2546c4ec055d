"""The addresses of a tournament's public pages."""

from django.urls import URLPattern, URLResolver, path
from rest_framework.routers import SimpleRouter

from tournaments.display import pages
from tournaments.display.api import StandingsView, TournamentEvents
from tournaments.display.pages import queue_notice
from tournaments.entries.api import EntryViewSet, TournamentEntries, TournamentEntry
from tournaments.rounds import api
from tournaments.setup.api import TournamentViewSet

router = SimpleRouter(use_regex_path=False)
router.register("tournaments", TournamentViewSet, "api-tournament")
router.register("entries", EntryViewSet, "api-entry")

ONE = "tournaments/<int:pk>"

page_urls: list[URLPattern | URLResolver] = [
    path(f"{ONE}/", pages.standings, name="tournament"),
    path(f"{ONE}/rounds/", pages.round_page, name="tournament-rounds"),
    path(f"{ONE}/rounds/<int:number>/", pages.round_page, name="tournament-round"),
    path(f"{ONE}/cross-table/", pages.cross_table, name="tournament-cross-table"),
    path(f"{ONE}/queue/", queue_notice, name="tournament-queue"),
    path(f"{ONE}/bracket/", pages.bracket, name="tournament-bracket"),
    path(f"{ONE}/entries/<int:entry>/", pages.entry_page, name="tournament-entry"),
    path(f"{ONE}/pairings/<int:pairing>/", pages.pairing_page, name="tournament-pairing"),
]
api_urls: list[URLPattern | URLResolver] = [
    path(f"{ONE}/standings/", StandingsView.as_view(), name="api-standings"),
    path(f"{ONE}/queue/", api.TournamentQueue.as_view(), name="api-tournament-queue"),
    path(f"{ONE}/events/", TournamentEvents.as_view(), name="api-tournament-events"),
    path(f"{ONE}/entries/", TournamentEntries.as_view(), name="api-entries"),
    path(f"{ONE}/entries/<int:entry>/", TournamentEntry.as_view(), name="api-entries-one"),
    path(f"{ONE}/rounds/", api.Rounds.as_view(), name="api-rounds"),
    path(f"{ONE}/swap/", api.Swap.as_view(), name="api-swap"),
    path(f"{ONE}/seat/", api.Seat.as_view(), name="api-seat"),
    path(f"{ONE}/clock/", api.Clock.as_view(), name="api-clock"),
    *router.urls,
]

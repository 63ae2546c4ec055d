"""The addresses of a tournament's public pages."""

from django.urls import URLPattern, URLResolver, path
from rest_framework.routers import SimpleRouter

from tournaments.api import events
from tournaments.display.api import StandingsView
from tournaments.entries.api import EntryViewSet, TournamentEntries, TournamentEntry
from tournaments.pages.public import tournament
from tournaments.pages.public.queue import queue_notice
from tournaments.rounds import api
from tournaments.setup.api import TournamentViewSet

router = SimpleRouter(use_regex_path=False)
router.register("tournaments", TournamentViewSet, "api-tournament")
router.register("entries", EntryViewSet, "api-entry")

ONE = "tournaments/<int:pk>"

page_urls: list[URLPattern | URLResolver] = [
    path(f"{ONE}/", tournament.standings, name="tournament"),
    path(f"{ONE}/rounds/", tournament.round_page, name="tournament-rounds"),
    path(f"{ONE}/rounds/<int:number>/", tournament.round_page, name="tournament-round"),
    path(f"{ONE}/cross-table/", tournament.cross_table, name="tournament-cross-table"),
    path(f"{ONE}/queue/", queue_notice, name="tournament-queue"),
    path(f"{ONE}/bracket/", tournament.bracket, name="tournament-bracket"),
    path(f"{ONE}/entries/<int:entry>/", tournament.entry_page, name="tournament-entry"),
    path(f"{ONE}/pairings/<int:pairing>/", tournament.pairing_page, name="tournament-pairing"),
]
api_urls: list[URLPattern | URLResolver] = [
    path(f"{ONE}/standings/", StandingsView.as_view(), name="api-standings"),
    path(f"{ONE}/queue/", api.TournamentQueue.as_view(), name="api-tournament-queue"),
    path(f"{ONE}/events/", events.TournamentEvents.as_view(), name="api-tournament-events"),
    path(f"{ONE}/entries/", TournamentEntries.as_view(), name="api-entries"),
    path(f"{ONE}/entries/<int:entry>/", TournamentEntry.as_view(), name="api-entries-one"),
    path(f"{ONE}/rounds/", api.Rounds.as_view(), name="api-rounds"),
    path(f"{ONE}/swap/", api.Swap.as_view(), name="api-swap"),
    path(f"{ONE}/seat/", api.Seat.as_view(), name="api-seat"),
    path(f"{ONE}/clock/", api.Clock.as_view(), name="api-clock"),
    *router.urls,
]

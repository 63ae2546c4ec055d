"""Gathers the site's addresses. Each area lists its `page_urls`, and `api_urls` for /api/v1/."""

from importlib import import_module

from django.contrib import admin
from django.urls import include, path

from sixtyfive.api.schema import SchemaView, api_docs

AREAS = (
    "sixtyfive.status.urls",
    "sixtyfive.laptop.urls",
    "sixtyfive.home.urls",
    "sixtyfive.search.urls",
    "club_year.member.urls",
    "club_year.people.urls",
    "sixtyfive.audit_log.urls",
    "clubs.accounts.urls",
    "clubs.branding.urls",
    "clubs.joining.urls",
    "clubs.members.urls",
    "clubs.players.urls",
    "games.bots.urls",
    "games.replay.urls",
    "games.online.urls",
    "ratings.rankings.urls",
    "ratings.importing.urls",
    "club_year.friendlies.urls",
    "sixtyfive.api.matches",
    "club_year.repeats.urls",
    "club_year.seasons.urls",
    "federations.urls",
    "ladder.urls",
    "tournaments.archives.urls",
    "tournaments.contests.urls",
    "tournaments.desk.urls",
    "tournaments.league.urls",
    "tournaments.online.urls",
    "tournaments.schedule.urls",
    "tournaments.setup.urls",
    "tournaments.display.urls",
    "tournaments.entries.urls",
    "tournaments.rounds.urls",
    "tournaments.results.urls",
)

pages = []
api = [
    path("schema/", SchemaView.as_view(), name="api-schema"),
    path("docs/", api_docs, name="api-docs"),
]
for area in map(import_module, AREAS):
    pages += area.page_urls
    api += area.api_urls

urlpatterns = [
    # First, so that a request to the API is not compared with every page's address.
    path("api/v1/", include(api)),
    *pages,
    path("admin/", admin.site.urls),
]

handler400 = "sixtyfive.api.errors.bad_request"
handler404 = "sixtyfive.api.errors.not_found"
handler500 = "sixtyfive.api.errors.server_error"

"""The addresses of the pages and API routes for display."""

from django.urls import URLPattern, URLResolver, path

from tournaments.display import (
    api,
    control_page,
    hall_pages,
    match_pages,
    pages,
    spreadsheets,
    team_pages,
)

page_urls: list[URLPattern | URLResolver] = [
    path("matches/<int:pk>/", match_pages.match_page, name="match"),
    path("matches/<int:pk>/review/", match_pages.review_page, name="match-review"),
    path("tournaments/<int:pk>/wall/", hall_pages.wall, name="tournament-wall"),
    path("tournaments/<int:pk>/embed/", hall_pages.embed, name="tournament-embed"),
    path("tournaments/<int:pk>/share/", hall_pages.share, name="tournament-share"),
    path("tournaments/<int:pk>/print/standings/", hall_pages.standings, name="print-standings"),
    path(
        "tournaments/<int:pk>/print/pairings/<int:number>/",
        hall_pages.pairings,
        name="print-pairings",
    ),
    path("tournaments/<int:pk>/print/slips/<int:number>/", hall_pages.slips, name="print-slips"),
    path(
        "tournaments/<int:pk>/standings.<spreadsheet:file_type>",
        spreadsheets.tournament_file,
        {"table": "standings"},
        name="tournament-export",
    ),
    path(
        "tournaments/<int:pk>/results.<spreadsheet:file_type>",
        spreadsheets.tournament_file,
        {"table": "results"},
        name="results-export",
    ),
    path(
        "tournaments/<int:pk>/entries.<spreadsheet:file_type>",
        spreadsheets.tournament_file,
        {"table": "entries"},
        name="entries-export",
    ),
    path("tournaments/<int:pk>/control/", control_page.control_page, name="tournament-control"),
    path("e/<slug:token>/", team_pages.link_page, name="entry-link"),
    path("e/<slug:token>/share/", team_pages.share_page, name="entry-share"),
    path("your-table/", team_pages.your_table, name="your-table"),
    path("e/<slug:token>/<int:match>/", team_pages.report_page, name="entry-report"),
    path("e/<slug:token>/<int:match>/confirm/", team_pages.confirm_page, name="entry-confirm"),
    path("tournaments/<int:pk>/", pages.standings, name="tournament"),
    path("tournaments/<int:pk>/rounds/", pages.round_page, name="tournament-rounds"),
    path("tournaments/<int:pk>/rounds/<int:number>/", pages.round_page, name="tournament-round"),
    path("tournaments/<int:pk>/cross-table/", pages.cross_table, name="tournament-cross-table"),
    path("tournaments/<int:pk>/queue/", pages.queue_notice, name="tournament-queue"),
    path("tournaments/<int:pk>/bracket/", pages.bracket, name="tournament-bracket"),
    path("tournaments/<int:pk>/entries/<int:entry>/", pages.entry_page, name="tournament-entry"),
    path(
        "tournaments/<int:pk>/pairings/<int:pairing>/",
        pages.pairing_page,
        name="tournament-pairing",
    ),
]

api_urls: list[URLPattern | URLResolver] = [
    path(
        "tournaments/<int:pk>/export/", api.TournamentExport.as_view(), name="api-tournament-export"
    ),
    path("tournaments/<int:pk>/standings/", api.StandingsView.as_view(), name="api-standings"),
    path(
        "tournaments/<int:pk>/events/", api.TournamentEvents.as_view(), name="api-tournament-events"
    ),
]

"""Lists of entries that come in, and spreadsheets that go out."""

from django.urls import URLPattern, URLResolver, path

from tournaments.display.api import TournamentExport
from tournaments.display.spreadsheets import tournament_file
from tournaments.entries.importing.api import EntryImport, EntryPreview
from tournaments.entries.importing.pages import entry_import

ONE = "tournaments/<int:pk>"

page_urls: list[URLPattern | URLResolver] = [
    path(f"{ONE}/import/", entry_import, name="entry-import"),
    path(
        f"{ONE}/standings.<spreadsheet:file_type>",
        tournament_file,
        {"table": "standings"},
        name="tournament-export",
    ),
    path(
        f"{ONE}/results.<spreadsheet:file_type>",
        tournament_file,
        {"table": "results"},
        name="results-export",
    ),
    path(
        f"{ONE}/entries.<spreadsheet:file_type>",
        tournament_file,
        {"table": "entries"},
        name="entries-export",
    ),
]
api_urls: list[URLPattern | URLResolver] = [
    path(f"{ONE}/entries/import/", EntryImport.as_view(), name="api-entry-import"),
    path(f"{ONE}/entries/import/preview/", EntryPreview.as_view(), name="api-entry-preview"),
    path(f"{ONE}/export/", TournamentExport.as_view(), name="api-tournament-export"),
]

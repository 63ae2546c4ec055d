"""The addresses of the pages and API routes for entries."""

from django.urls import URLPattern, URLResolver, path
from rest_framework.routers import SimpleRouter

from tournaments.entries import api, pages, registration_pages
from tournaments.entries.importing.api import EntryImport, EntryPreview
from tournaments.entries.importing.pages import import_page

router = SimpleRouter(use_regex_path=False)
router.register("entries", api.EntryViewSet, "api-entry")

page_urls: list[URLPattern | URLResolver] = [
    path(
        "tournaments/<int:pk>/register/",
        registration_pages.register_page,
        name="tournament-register",
    ),
    path("tournaments/<int:pk>/control/entries/", pages.entries_page, name="tournament-desk"),
    path(
        "tournaments/<int:pk>/control/check-in/",
        pages.check_in_all_page,
        name="tournament-check-in",
    ),
    path("tournaments/<int:pk>/control/seeding/", pages.seeding_page, name="tournament-seeding"),
    path("tournaments/<int:pk>/control/links/", pages.links_page, name="tournament-links"),
    path("tournaments/<int:pk>/import/", import_page, name="entry-import"),
    path("entries/<int:pk>/edit/", pages.edit_page, name="entry-edit"),
    path("entries/<int:pk>/check-in/", pages.check_in_page, name="entry-check-in"),
    path("entries/<int:pk>/replace/", pages.replace_page, name="entry-replace"),
    path("entries/<int:pk>/withdraw/", pages.withdraw_page, name="entry-withdraw"),
    path("entries/<int:pk>/reinstate/", pages.reinstate_page, name="entry-reinstate"),
    path("entries/<int:pk>/remove/", pages.remove_page, name="entry-remove"),
    path("entries/<int:pk>/renew/", pages.renew_page, name="entry-renew"),
    path("e/<slug:token>/edit/", registration_pages.edit_page, name="registration-edit"),
    path("e/<slug:token>/cancel/", registration_pages.cancel_page, name="registration-cancel"),
]

api_urls: list[URLPattern | URLResolver] = [
    path("entries/<int:pk>/registration/", api.Registration.as_view(), name="api-registration"),
    path("tournaments/<int:pk>/entries/", api.TournamentEntries.as_view(), name="api-entries"),
    path(
        "tournaments/<int:pk>/entries/<int:entry>/",
        api.TournamentEntry.as_view(),
        name="api-entries-one",
    ),
    path("tournaments/<int:pk>/entries/import/", EntryImport.as_view(), name="api-entry-import"),
    path(
        "tournaments/<int:pk>/entries/import/preview/",
        EntryPreview.as_view(),
        name="api-entry-preview",
    ),
    *router.urls,
]

"""The addresses of the organiser's pages."""

from django.urls import URLPattern, URLResolver, path

from tournaments.display import control_page, team_pages
from tournaments.entries import registration_pages
from tournaments.entries.api import Registration
from tournaments.entries.pages import (
    check_in_all_page,
    check_in_page,
    edit_page,
    entries_page,
    links_page,
    reinstate_page,
    remove_page,
    renew_page,
    replace_page,
    seeding_page,
    withdraw_page,
)
from tournaments.results.pages import clear_page, confirm_page, score_page, slip_page, slips_page
from tournaments.rounds import pages
from tournaments.rounds.api import Ties
from tournaments.setup import pages as setup

CONTROL = "tournaments/<int:pk>/control"
ROUND = f"{CONTROL}/rounds/<int:number>"
ENTRY = "entries/<int:pk>"
LINK = "e/<slug:token>"

page_urls: list[URLPattern | URLResolver] = [
    path("clubs/<int:pk>/tournaments/new/", setup.new_page, name="tournament-new"),
    path(
        "tournaments/<int:pk>/register/",
        registration_pages.register_page,
        name="tournament-register",
    ),
    path(f"{CONTROL}/", control_page.control_page, name="tournament-control"),
    path(f"{CONTROL}/settings/", setup.settings_page, name="tournament-settings"),
    path(f"{CONTROL}/delete/", setup.delete_page, name="tournament-delete"),
    path(f"{CONTROL}/entries/", entries_page, name="tournament-desk"),
    path(f"{CONTROL}/check-in/", check_in_all_page, name="tournament-check-in"),
    path(f"{CONTROL}/seeding/", seeding_page, name="tournament-seeding"),
    path(f"{CONTROL}/links/", links_page, name="tournament-links"),
    path(f"{CONTROL}/pair/", pages.pair_page, name="tournament-pair"),
    path(f"{CONTROL}/swap/", pages.swap_page, name="tournament-swap"),
    path(f"{CONTROL}/seat/", pages.seat_page, name="tournament-seat"),
    path(f"{CONTROL}/ties/<int:entry>/", pages.tie_page, name="tournament-tie"),
    path(f"{CONTROL}/clock/", pages.clock_page, name="tournament-clock"),
    path(f"{CONTROL}/finish/", pages.finish_page, name="tournament-finish"),
    path(f"{CONTROL}/reopen/", pages.reopen_page, name="tournament-reopen"),
    path(f"{CONTROL}/retry/", pages.retry_page, name="tournament-retry"),
    path(f"{ROUND}/by-hand/", pages.by_hand_page, name="round-by-hand"),
    path(f"{ROUND}/undo/", pages.undo_page, name="round-undo"),
    path(f"{ROUND}/scores/", slips_page, name="round-scores"),
    path(f"{ENTRY}/edit/", edit_page, name="entry-edit"),
    path(f"{ENTRY}/check-in/", check_in_page, name="entry-check-in"),
    path(f"{ENTRY}/replace/", replace_page, name="entry-replace"),
    path(f"{ENTRY}/withdraw/", withdraw_page, name="entry-withdraw"),
    path(f"{ENTRY}/reinstate/", reinstate_page, name="entry-reinstate"),
    path(f"{ENTRY}/remove/", remove_page, name="entry-remove"),
    path(f"{ENTRY}/renew/", renew_page, name="entry-renew"),
    path("matches/<int:pk>/score/", score_page, name="match-score"),
    path("matches/<int:pk>/confirm/", confirm_page, name="match-confirm"),
    path("matches/<int:pk>/clear/", clear_page, name="match-clear"),
    path("slips/<int:pk>/", slip_page, name="match-slip"),
    path(f"{LINK}/", team_pages.link_page, name="entry-link"),
    path(f"{LINK}/share/", team_pages.share_page, name="entry-share"),
    path(f"{LINK}/edit/", registration_pages.edit_page, name="registration-edit"),
    path(f"{LINK}/cancel/", registration_pages.cancel_page, name="registration-cancel"),
    path("your-table/", team_pages.your_table, name="your-table"),
    path(f"{LINK}/<int:match>/", team_pages.report_page, name="entry-report"),
    path(f"{LINK}/<int:match>/confirm/", team_pages.confirm_page, name="entry-confirm"),
]
api_urls: list[URLPattern | URLResolver] = [
    path("tournaments/<int:pk>/ties/", Ties.as_view(), name="api-ties"),
    path(f"{ENTRY}/registration/", Registration.as_view(), name="api-registration"),
]

"""The addresses of a league's pages and API routes."""

from django.urls import URLPattern, URLResolver, path

from tournaments.league import api as routes
from tournaments.league import calendars, team_pages
from tournaments.league import pages as views

ONE = "tournaments/<int:pk>"
MATCH = "matches/<int:pk>"
LINK = "e/<slug:token>"

page_urls: list[URLPattern | URLResolver] = [
    path(f"{ONE}/fixtures/", views.fixture_list, name="tournament-fixtures"),
    path(f"{ONE}/control/rounds/<int:number>/days/", views.days_page, name="round-days"),
    path(f"{MATCH}/move/", views.move_page, name="match-move"),
    path(f"{MATCH}/reserve/", views.reserve_page, name="match-reserve"),
    path(f"{MATCH}/remind/", views.remind_page, name="match-remind"),
    path(f"{LINK}/<int:match>/propose/", team_pages.propose_page, name="entry-propose"),
    path(f"{LINK}/<int:match>/reserve/", team_pages.reserve_page, name="entry-reserve"),
    path(f"{LINK}/contact/", team_pages.contact_page, name="entry-contact"),
    path(f"{LINK}/stop-mail/", team_pages.stop_mail_page, name="entry-stop-mail"),
    path(f"{ONE}/calendar.ics", calendars.tournament_calendar, name="tournament-calendar"),
    path(f"{ONE}/entries/<int:entry>/calendar.ics", calendars.team_calendar, name="entry-calendar"),
    path("clubs/<int:pk>/calendar.ics", calendars.club_calendar, name="club-calendar"),
]
api_urls: list[URLPattern | URLResolver] = [
    # The core's route for a round, to which a league adds its days.
    path(f"{ONE}/rounds/<int:number>/", routes.DatedRound.as_view(), name="api-round"),
    path(f"{MATCH}/arrangement/", routes.Arrangement.as_view(), name="api-match-arrangement"),
    path(f"{MATCH}/reserve/", routes.Reserve.as_view(), name="api-match-reserve"),
    path(f"{MATCH}/remind/", routes.Remind.as_view(), name="api-match-remind"),
    path(
        "entries/<int:pk>/shared-contact/", routes.SharedContact.as_view(), name="api-entry-contact"
    ),
    path("entries/<int:pk>/reminders/", routes.Reminders.as_view(), name="api-entry-reminders"),
]

"""The addresses of the desk's pages and API routes."""

from django.urls import URLPattern, URLResolver, path

from tournaments.desk import api as routes
from tournaments.desk import pages as views

ONE = "tournaments/<int:pk>"
ENTRY = "entries/<int:pk>"
ADJUSTMENT = f"{ENTRY}/adjustments/<int:adjustment>"

page_urls: list[URLPattern | URLResolver] = [
    path(f"{ONE}/prizes/", views.prizes, name="tournament-prizes"),
    path(f"{ONE}/summary/", views.summary, name="tournament-summary"),
    path(f"{ONE}/print/prizes/", views.print_prizes, name="print-prizes"),
    path(f"{ONE}/print/door/", views.door_list, name="print-door-list"),
    path(f"{ONE}/control/desk.<spreadsheet:file_type>", views.desk_file, name="desk-export"),
    path(f"{ONE}/control/prizes/", views.set_prizes_page, name="tournament-set-prizes"),
    path(f"{ENTRY}/paid/", views.paid_page, name="entry-paid"),
    path(f"{ENTRY}/place/", views.place_page, name="entry-place"),
    path(f"{ENTRY}/adjustments/", views.adjust_page, name="entry-adjust"),
    path(f"{ADJUSTMENT}/remove/", views.unadjust_page, name="entry-unadjust"),
]
api_urls: list[URLPattern | URLResolver] = [
    path(f"{ONE}/desk/export/", routes.DeskExport.as_view(), name="api-desk-export"),
    path(f"{ONE}/takings/", routes.Takings.as_view(), name="api-takings"),
    path(f"{ONE}/prizes/", routes.Prizes.as_view(), name="api-prizes"),
    path(f"{ONE}/affiliations/", routes.Affiliations.as_view(), name="api-affiliations"),
    path(f"{ONE}/summary/", routes.Summary.as_view(), name="api-summary"),
    path(f"{ENTRY}/place/", routes.Place.as_view(), name="api-entry-place"),
    path(f"{ENTRY}/adjustments/", routes.Adjustments.as_view(), name="api-adjustments"),
    path(f"{ADJUSTMENT}/", routes.Adjustment.as_view(), name="api-adjustment"),
]

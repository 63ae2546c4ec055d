"""The addresses of the desk's pages and API routes."""

from django.urls import URLPattern, URLResolver, path

from tournaments.desk import api, pages

page_urls: list[URLPattern | URLResolver] = [
    path("tournaments/<int:pk>/prizes/", pages.prizes_tab, name="tournament-prizes"),
    path("tournaments/<int:pk>/summary/", pages.summary_page, name="tournament-summary"),
    path("tournaments/<int:pk>/print/prizes/", pages.print_prizes, name="print-prizes"),
    path("tournaments/<int:pk>/print/door/", pages.door_list, name="print-door-list"),
    path(
        "tournaments/<int:pk>/control/desk.<spreadsheet:file_type>",
        pages.desk_file,
        name="desk-export",
    ),
    path(
        "tournaments/<int:pk>/control/prizes/", pages.set_prizes_page, name="tournament-set-prizes"
    ),
    path(
        "tournaments/<int:pk>/control/prizes/share/",
        pages.share_prizes_page,
        name="tournament-share-prizes",
    ),
    path("tournaments/<int:pk>/control/payments/", pages.payments_page, name="tournament-payments"),
    path("payers/<int:pk>/refund/", pages.refund_page, name="payer-refund"),
    path("entries/<int:pk>/paid/", pages.paid_page, name="entry-paid"),
    path("entries/<int:pk>/place/", pages.place_page, name="entry-place"),
    path("entries/<int:pk>/adjustments/", pages.adjust_page, name="entry-adjust"),
    path(
        "entries/<int:pk>/adjustments/<int:adjustment>/remove/",
        pages.unadjust_page,
        name="entry-unadjust",
    ),
]

api_urls: list[URLPattern | URLResolver] = [
    path("tournaments/<int:pk>/desk/export/", api.DeskExport.as_view(), name="api-desk-export"),
    path("tournaments/<int:pk>/takings/", api.Takings.as_view(), name="api-takings"),
    path("tournaments/<int:pk>/prizes/", api.Prizes.as_view(), name="api-prizes"),
    path("tournaments/<int:pk>/prizes/share/", api.Sharing.as_view(), name="api-share-prizes"),
    path("tournaments/<int:pk>/payments/", api.Payments.as_view(), name="api-payments"),
    path("payers/<int:pk>/refund/", api.Refund.as_view(), name="api-refund"),
    path("tournaments/<int:pk>/affiliations/", api.Affiliations.as_view(), name="api-affiliations"),
    path("tournaments/<int:pk>/summary/", api.Summary.as_view(), name="api-summary"),
    path("entries/<int:pk>/place/", api.Place.as_view(), name="api-entry-place"),
    path("entries/<int:pk>/adjustments/", api.Adjustments.as_view(), name="api-adjustments"),
    path(
        "entries/<int:pk>/adjustments/<int:adjustment>/",
        api.Adjustment.as_view(),
        name="api-adjustment",
    ),
]

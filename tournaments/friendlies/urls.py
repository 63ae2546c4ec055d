"""The addresses of friendly matches."""

from django.urls import URLPattern, URLResolver, path
from rest_framework.routers import SimpleRouter

from tournaments.friendlies import match_pages, recording_pages
from tournaments.friendlies.api import AllMatchesViewSet, FairPairs

ONE = "friendlies/<int:pk>"

router = SimpleRouter(use_regex_path=False)
router.register("matches", AllMatchesViewSet, "api-match")

page_urls: list[URLPattern | URLResolver] = [
    path("clubs/<int:pk>/friendlies/", recording_pages.friendly_list, name="friendly-list"),
    path("clubs/<int:pk>/friendlies/new/", recording_pages.new_friendly, name="friendly-new"),
    path(f"{ONE}/confirm/", match_pages.confirm_page, name="friendly-confirm"),
    path(f"{ONE}/score/", match_pages.correct_page, name="friendly-correct"),
    path(f"{ONE}/players/", match_pages.players_page, name="friendly-players"),
    path(f"{ONE}/delete/", match_pages.delete_page, name="friendly-delete"),
    path("f/<slug:token>/", match_pages.link_page, name="friendly-link"),
]
api_urls: list[URLPattern | URLResolver] = [
    path("clubs/<int:pk>/fair-pairs/", FairPairs.as_view(), name="api-fair-pairs"),
    *router.urls,
]

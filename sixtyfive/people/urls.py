"""The addresses of the pages and API routes about a player or a team."""

from django.urls import URLPattern, URLResolver, path

from sixtyfive.people import pages as views
from sixtyfive.people.api import AnonymisePlayer, MergeDetail, MergeList, MergePlayer, PlayerDetail
from sixtyfive.people.career_pages import player_page, team_page
from sixtyfive.people.player_pages import delete_page, edit_player

page_urls: list[URLPattern | URLResolver] = [
    path("clubs/<int:pk>/merges/", views.merge_list, name="club-merges"),
    path("players/<int:pk>/", player_page, name="player"),
    path("teams/<int:pk>/", team_page, name="team"),
    path("players/<int:pk>/edit/", edit_player, name="player-edit"),
    path("players/<int:pk>/delete/", delete_page, name="player-delete"),
    path("players/<int:pk>/merge/", views.choose_merge, name="player-merge"),
    path("players/<int:pk>/merge/<int:into>/", views.confirm_merge, name="player-merge-into"),
    path("merges/<int:pk>/undo/", views.undo_merge_page, name="merge-undo"),
    path("players/<int:pk>/anonymise/", views.anonymise_page, name="player-anonymise"),
]
api_urls: list[URLPattern | URLResolver] = [
    path("clubs/<int:pk>/merges/", MergeList.as_view(), name="api-club-merges"),
    path("merges/<int:pk>/", MergeDetail.as_view(), name="api-merge"),
    path("players/<int:pk>/", PlayerDetail.as_view(), name="api-player"),
    path("players/<int:pk>/merge/", MergePlayer.as_view(), name="api-player-merge"),
    path("players/<int:pk>/anonymise/", AnonymisePlayer.as_view(), name="api-player-anonymise"),
]

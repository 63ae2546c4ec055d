"""The addresses of the ratings' pages and API routes."""

from django.urls import URLPattern, URLResolver, path

from ratings.api.careers import CareerDetail, RatedMatchList
from ratings.api.chances import Chance
from ratings.api.history import HistoryImportDetail, HistoryImportList
from ratings.api.rankings import RankingList, Rebuild
from ratings.pages import chances, history, rankings

page_urls: list[URLPattern | URLResolver] = [
    path("ratings/", rankings.ranking_page, name="ratings"),
    path("ratings.csv", rankings.ranking_file, name="ratings-export"),
    path("ratings/explained/", rankings.explanation_page, name="ratings-explained"),
    path("ratings/chances/", chances.chances_page, name="chances"),
    path("ratings/rebuild/", history.rebuild_page, name="ratings-rebuild"),
    path("clubs/<int:pk>/ratings/", rankings.ranking_page, name="club-ratings"),
    path("clubs/<int:pk>/ratings.csv", rankings.ranking_file, name="club-ratings-export"),
    path("clubs/<int:pk>/ratings/chances/", chances.chances_page, name="club-chances"),
    path("clubs/<int:pk>/ratings/rebuild/", history.rebuild_page, name="club-ratings-rebuild"),
    path("clubs/<int:pk>/history/", history.import_page, name="history-import"),
    path("history/<int:pk>/undo/", history.undo_page, name="history-undo"),
]

api_urls: list[URLPattern | URLResolver] = [
    path(route, view, name=f"api-{name}")
    for route, view, name in (
        ("ratings/players/", RankingList.as_view(), "player-ratings"),
        ("ratings/players/<int:pk>/", CareerDetail.as_view(), "player-rating"),
        ("ratings/players/<int:pk>/matches/", RatedMatchList.as_view(), "player-matches"),
        ("ratings/teams/", RankingList.as_view(teams=True), "team-ratings"),
        ("ratings/teams/<int:pk>/", CareerDetail.as_view(teams=True), "team-rating"),
        ("ratings/teams/<int:pk>/matches/", RatedMatchList.as_view(teams=True), "team-matches"),
        ("ratings/chance/", Chance.as_view(), "chance"),
        ("ratings/rebuild/", Rebuild.as_view(), "ratings-rebuild"),
        ("clubs/<int:pk>/history/", HistoryImportList.as_view(), "history-imports"),
        ("history/<int:pk>/", HistoryImportDetail.as_view(), "history-import"),
    )
]

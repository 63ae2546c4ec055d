"""The API route for a tournament's standings."""

from contextlib import suppress
from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request

from clubs.privacy import Names
from tournaments.caching import per_revision
from tournaments.history.authors import authors_of
from tournaments.history.loading import History
from tournaments.history.shared import shared_history
from tournaments.history.standings import overall_standings, pool_standings
from tournaments.history.strengths import Strength, strengths_of
from tournaments.league.fixtures import matches_in_hand
from tournaments.ranking.standings import Row


class TermSerializer(serializers.Serializer[Any]):
    round = serializers.IntegerField()
    value = serializers.FloatField()
    counted = serializers.BooleanField()


class StandingSerializer(serializers.Serializer[Any]):
    rank = serializers.IntegerField(help_text="In a bracket: the best place still within reach.")
    entry = serializers.IntegerField()
    name = serializers.CharField()
    label = serializers.CharField(help_text="Told apart from a namesake.")  # type: ignore[assignment]
    played = serializers.IntegerField()
    won = serializers.IntegerField()
    drawn = serializers.IntegerField()
    score = serializers.FloatField(help_text="1 for a win, and a half for a draw.")
    points = serializers.IntegerField(help_text="The total, with byes, bonuses and penalties.")
    percentage = serializers.FloatField(allow_null=True, help_text="Ranked on the field only.")
    tiebreaks = serializers.DictField(child=serializers.FloatField())
    terms = serializers.DictField(child=TermSerializer(many=True), help_text="How each adds up.")
    placed_by = serializers.CharField(allow_null=True, help_text="The tie-break that placed it.")
    without_points = serializers.IntegerField(help_text="Matches given as victory points only.")
    in_hand = serializers.IntegerField(help_text="In a league: matches fewer than the most played.")
    withdrawn = serializers.BooleanField()
    pool = serializers.IntegerField(allow_null=True)
    pool_rank = serializers.IntegerField(allow_null=True)
    author = serializers.CharField(allow_null=True, help_text="The user name of a bot's author.")
    strength = serializers.FloatField(
        allow_null=True, help_text="A bot's, in Elo, from this tournament. The field averages 1500."
    )
    interval = serializers.ListField(
        child=serializers.FloatField(), allow_null=True, help_text="Of the strength: 95%."
    )
    chance_of_first = serializers.FloatField(allow_null=True, help_text="Of being the strongest.")
    close_to = serializers.ListField(
        child=serializers.IntegerField(), help_text="The entries that it cannot be told apart from."
    )


class Standings(generics.GenericAPIView[Any]):
    serializer_class = StandingSerializer
    filter_backends = ()

    @extend_schema(responses={200: StandingSerializer(many=True), 304: None})
    def get(self, request: Request, pk: int) -> HttpResponse:
        """Get the standings. To poll, send the last `ETag` back in `If-None-Match`."""

        def build(names: Names) -> HttpResponse:
            history = shared_history(pk)
            in_pool = {r.entry: r.rank for rows in pool_standings(history).values() for r in rows}
            ranked: Any = overall_standings(history)
            page = self.paginate_queryset(ranked) or []
            rows = [_standing(history, names, row, in_pool.get(row.entry)) for row in page]
            authors, strengths = authors_of(history), strengths_of(history)
            for row in rows:
                row |= _of_bot(authors.get(row["entry"]), strengths.get(row["entry"]))
            in_hand = matches_in_hand(history, ranked)
            for row in rows:
                row["in_hand"] = in_hand.get(row["entry"], 0)
            body = JSONRenderer().render(self.get_paginated_response(rows).data)
            return HttpResponse(body, "application/json")

        # The links to the other pages hold the site's address.
        site = request.build_absolute_uri("/")
        return per_revision(request._request, request.user, pk, build, site, self._page_asked())

    def _page_asked(self) -> dict[str, object]:
        """The page and its size, spelt the same however they were given."""
        paginator: Any = self.paginator
        size = paginator.get_page_size(self.request)
        page: object = self.request.query_params.get("page") or 1
        with suppress(ValueError):
            page = int(str(page))
        return {
            "page": None if page == 1 else str(page),
            "page_size": None if size == paginator.page_size else size,
        }


def _standing(history: History, names: Names, row: Row, pool_rank: int | None) -> dict[str, Any]:
    entry = history.entries[row.entry]
    return {
        "rank": row.rank,
        "entry": row.entry,
        "name": entry.plain_name(names),
        "label": entry.label(names),
        "played": row.played,
        "won": row.won,
        "drawn": row.drawn,
        "score": row.score,
        "points": row.points,
        "percentage": row.merit if history.tournament.is_ranked_on_field else None,
        "tiebreaks": row.tiebreaks,
        "terms": {
            name: [{"round": t.line.round, "value": t.value, "counted": t.counted} for t in terms]
            for name, terms in row.terms.items()
        },
        "placed_by": row.placed_by,
        "without_points": row.without_points,
        "withdrawn": entry.withdrawn,
        "pool": entry.pool,
        "pool_rank": pool_rank,
    }


def _of_bot(author: str | None, strength: Strength | None) -> dict[str, Any]:
    return {
        "author": author,
        "strength": strength and strength.estimate.mean,
        "interval": strength and strength.estimate.interval,
        "chance_of_first": strength and strength.chance_of_first,
        "close_to": sorted(strength.close_to) if strength else [],
    }

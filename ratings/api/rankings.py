"""The rankings of a club or of the bots."""

from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from clubs.access import require_user
from clubs.models import Club
from common.api import id_field, validated
from common.errors import Invalid
from games.models import Kind
from ratings.actions.rebuilding import rebuild_ratings, require_rebuilder
from ratings.models import Rating
from ratings.queries.ranking import Ranking


class RatedNameSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField()


class RatingSerializer(serializers.Serializer[Any]):
    rank = serializers.IntegerField(allow_null=True, help_text="Null with no rated match.")
    id = serializers.IntegerField(help_text="The player's or the team's.")
    name = serializers.CharField()
    players = RatedNameSerializer(many=True)
    rating = serializers.FloatField()
    deviation = serializers.FloatField()
    matches = serializers.IntegerField()
    wins = serializers.IntegerField()
    provisional = serializers.BooleanField()
    inactive = serializers.BooleanField()
    anchored = serializers.BooleanField(
        help_text="False for a bot that no chain of matches links to `steady`."
    )
    month_change = serializers.FloatField(allow_null=True, help_text="Over the last 30 days.")
    last_played = serializers.DateTimeField(allow_null=True)


class PoolSerializer(serializers.Serializer[Any]):
    club = id_field(required=False, help_text="For a club's people. Without it, the bots.")
    kind = serializers.ChoiceField(Kind.choices, required=False)


class RankingQuerySerializer(PoolSerializer):
    search = serializers.CharField(required=False, allow_blank=True, help_text="Part of a name.")


def chosen_club(asked: dict[str, Any]) -> Club | None:
    if asked.get("kind") == Kind.BOTS or not asked.keys() & {"club", "kind"}:
        return None
    if club := Club.objects.filter(pk=asked.get("club", 0)).first():
        return club
    raise Invalid("club", _("Give the id of a club."))


class RankingList(generics.GenericAPIView[Rating]):
    serializer_class = RatingSerializer
    queryset = Rating.objects.none()
    teams = False

    @extend_schema(parameters=[RankingQuerySerializer], responses=RatingSerializer(many=True))
    def get(self, request: Request) -> Response:
        """Best first: the established, then the provisional, then the inactive."""
        query = RankingQuerySerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        ranking = Ranking(request.user, chosen_club(query.validated_data), self.teams)
        lines: Any = ranking.search(query.validated_data.get("search", ""))
        page: Any = self.paginate_queryset(lines)
        return self.get_paginated_response(RatingSerializer(ranking.rows(page), many=True).data)


class Rebuild(APIView):
    @extend_schema(request=PoolSerializer, responses={202: None})
    def post(self, request: Request) -> Response:
        """Rate a pool again from its first match. The old ratings stay until that is done."""
        require_user(request.user)
        club = chosen_club(validated(PoolSerializer, request))
        rebuild_ratings(require_rebuilder(request.user, club), club)
        return Response(status=status.HTTP_202_ACCEPTED)

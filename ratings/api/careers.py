"""One player's or team's rating, records and rated matches."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from clubs.models import Player, Team
from ratings.api.rankings import RatedNameSerializer, RatingSerializer
from ratings.models import RatingChange
from ratings.queries.career import RECENT_MATCHES, Career, Record


class HeadToHeadSerializer(RatedNameSerializer):
    wins = serializers.IntegerField()
    losses = serializers.IntegerField()
    draws = serializers.IntegerField()
    gain = serializers.FloatField()

    def to_representation(self, instance: Record) -> dict[str, Any]:
        """Copy the fields as they are, which is much faster for hundreds of plain records."""
        return {name: getattr(instance, name) for name in self._declared_fields}


class PartnerSerializer(HeadToHeadSerializer):
    team = serializers.IntegerField()


class CareerSerializer(RatingSerializer):
    partners = PartnerSerializer(many=True, help_text="A player's, best first.")
    opponents = HeadToHeadSerializer(
        many=True, help_text=f"Like `partners`, over the last {RECENT_MATCHES} matches."
    )


class RatedSideSerializer(serializers.Serializer[Any]):
    team = serializers.IntegerField()
    name = serializers.CharField(source="named.name")
    victory_points = serializers.IntegerField()


class RatedMatchSerializer(serializers.Serializer[Any]):
    match = serializers.IntegerField()
    played_at = serializers.DateTimeField()
    ours = RatedSideSerializer()
    theirs = RatedSideSerializer()
    won = serializers.BooleanField()
    drawn = serializers.BooleanField()
    forfeit = serializers.BooleanField()
    chance = serializers.FloatField(help_text="Of winning, beforehand.")
    gain = serializers.FloatField()
    rating = serializers.FloatField(help_text="Afterwards.")
    deviation = serializers.FloatField()


def _career(request: Request, pk: int, teams: bool) -> Career:
    if teams:
        team = get_object_or_404(Team.objects.select_related("a__club", "b"), pk=pk)
        return Career(request.user, team)
    return Career(request.user, get_object_or_404(Player.objects.select_related("club"), pk=pk))


class CareerDetail(APIView):
    teams = False

    @extend_schema(responses=CareerSerializer)
    def get(self, request: Request, pk: int) -> Response:
        career = _career(request, pk, self.teams)
        records = {"partners": career.partners, "opponents": career.opponents}
        return Response(CareerSerializer(vars(career.row) | records).data)


class RatedMatchList(generics.GenericAPIView[RatingChange]):
    serializer_class = RatedMatchSerializer
    queryset = RatingChange.objects.none()
    teams = False

    @extend_schema(responses=RatedMatchSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """Newest first."""
        outings: Any = _career(request, pk, self.teams).outings
        page = self.paginate_queryset(outings)
        return self.get_paginated_response(RatedMatchSerializer(page, many=True).data)

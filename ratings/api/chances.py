"""The chance of winning for any two sides."""

from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from clubs.models import Player, Team
from clubs.privacy import names_for
from common.api import id_field
from common.errors import Invalid
from ratings.algorithms.results import USUAL_TARGET
from ratings.queries.chances import forecast


class ChanceQuerySerializer(serializers.Serializer[Any]):
    a = id_field(required=False, help_text="A team. Or give the players `a1` and `a2`.")
    b = id_field(required=False, help_text="A team. Or give the players `b1` and `b2`.")
    a1 = id_field(required=False)
    a2 = id_field(required=False)
    b1 = id_field(required=False)
    b2 = id_field(required=False)
    target = serializers.IntegerField(min_value=1, max_value=1000, default=USUAL_TARGET)


class ContenderSerializer(serializers.Serializer[Any]):
    team = serializers.IntegerField(allow_null=True, help_text="Null for a new pair.")
    name = serializers.CharField()
    rating = serializers.FloatField()
    deviation = serializers.FloatField()
    chance = serializers.FloatField()


class ChanceSerializer(serializers.Serializer[Any]):
    a = ContenderSerializer()
    b = ContenderSerializer()


class Chance(APIView):
    @extend_schema(parameters=[ChanceQuerySerializer], responses=ChanceSerializer)
    def get(self, request: Request) -> Response:
        query = ChanceQuerySerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        asked = query.validated_data
        seats = _seats(asked, "a") | _seats(asked, "b")
        a, b = forecast(seats, names_for(request.user, seats["a1"].club), asked["target"])
        return Response(ChanceSerializer({"a": a, "b": b}).data)


def _seats(asked: dict[str, int], side: str) -> dict[str, Player]:
    seats = f"{side}1", f"{side}2"
    if side in asked:
        team = Team.objects.select_related("a", "b").filter(pk=asked[side]).first()
        if team is None:
            raise Invalid(side, _("There is no such team."))
        return dict(zip(seats, team.players, strict=True))
    players = Player.objects.in_bulk([asked.get(seat, 0) for seat in seats])
    for seat in seats:
        if asked.get(seat) not in players:
            raise Invalid(seat, _("Give the id of a player."))
    return {seat: players[asked[seat]] for seat in seats}

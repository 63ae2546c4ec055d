"""The shapes of a friendly in the API, and the route that proposes the fairest pairs."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from clubs.models import Club
from common.api_input import checked, id_field
from common.api_moments import MomentField
from common.errors import Invalid
from tournaments import limits
from tournaments.api.fields import NameOrId
from tournaments.api.match_shapes import MatchSerializer, SheetSerializer
from tournaments.friendlies.queries import splits_of

FRIENDLY_TOKEN = OpenApiParameter(
    "Friendly-Token",
    location=OpenApiParameter.HEADER,
    description="The token of a friendly's link, in place of an opponent's account.",
)


def side_field(**options: Any) -> serializers.ListField:
    help_text = "Two players, each a name or an id."
    return serializers.ListField(
        child=NameOrId(), min_length=2, max_length=2, help_text=help_text, **options
    )


class NewFriendlySerializer(SheetSerializer):
    club = id_field()
    ns = side_field()
    ew = side_field()
    played_at = MomentField(
        required=False, allow_null=True, help_text="With no offset, in the club's time zone."
    )
    target = serializers.IntegerField(min_value=1, max_value=limits.MOST_TARGET, required=False)
    deals_per_match = serializers.IntegerField(
        min_value=1, max_value=limits.MOST_DEALS, required=False, allow_null=True
    )


class RecordedFriendlySerializer(MatchSerializer):
    token = serializers.CharField(allow_null=True, help_text="Null if it counts already.")
    link = serializers.CharField(allow_null=True, help_text="Where an opponent confirms it.")


class FourPlayersSerializer(serializers.Serializer[Any]):
    players = serializers.ListField(child=id_field(), min_length=4, max_length=4)


class SplitSerializer(serializers.Serializer[Any]):
    ns = serializers.ListField(child=serializers.IntegerField())
    ew = serializers.ListField(child=serializers.IntegerField())
    chance = serializers.FloatField(help_text="That NS win.")


class SplitsSerializer(serializers.Serializer[Any]):
    pairs = SplitSerializer(many=True)


class FairPairs(APIView):
    @extend_schema(parameters=[FourPlayersSerializer], responses=SplitsSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The three ways to pair four of the club's players, fairest first."""
        club = get_object_or_404(Club, pk=pk)
        ids = checked(FourPlayersSerializer, request.query_params)["players"]
        players = club.players.filter(merged_into=None).in_bulk(ids)
        if len(players) < len(ids):
            raise Invalid("players", _("Give four different players of this club."))
        pairs = [
            {
                "ns": [player.pk for player in split.ns],
                "ew": [player.pk for player in split.ew],
                "chance": split.chance,
            }
            for split in splits_of([players[pk] for pk in ids])
        ]
        return Response({"pairs": pairs})

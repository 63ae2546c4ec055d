"""A member's own overview and mail, through the API."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import permissions, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from club_year.member import queries
from clubs.access import require_user
from common.api import validated
from tournaments.models import Subscription
from tournaments.notices import subscribe, unsubscribe


class OwnMatchSerializer(serializers.Serializer[Any]):
    match = serializers.IntegerField()
    title = serializers.CharField()
    detail = serializers.CharField()
    path = serializers.CharField(help_text="The page on which to act on it.")


class OwnChangeSerializer(serializers.Serializer[Any]):
    match = serializers.IntegerField()
    gain = serializers.FloatField()


class OwnStandingSerializer(serializers.Serializer[Any]):
    player = serializers.IntegerField(source="player.pk")
    rating = serializers.FloatField(source="row.rating")
    changes = OwnChangeSerializer(many=True)
    season = serializers.IntegerField(source="season.pk", allow_null=True)
    season_rank = serializers.IntegerField(allow_null=True)


class OwnEventSerializer(serializers.Serializer[Any]):
    tournament = serializers.IntegerField(source="tournament.pk")
    entry = serializers.IntegerField(source="entry.pk", allow_null=True)


class OverviewSerializer(serializers.Serializer[Any]):
    next_matches = OwnMatchSerializer(many=True)
    to_confirm = OwnMatchSerializer(many=True)
    standings = OwnStandingSerializer(many=True)
    events = OwnEventSerializer(many=True)


class MailWishSerializer(serializers.Serializer[Any]):
    subscribed = serializers.BooleanField()


class Overview(APIView):
    permission_classes = (permissions.IsAuthenticated,)

    @extend_schema(responses=OverviewSerializer)
    def get(self, request: Request) -> Response:
        """The caller's next matches, what waits for them, their ratings and open tournaments."""
        user = require_user(request.user)
        return Response(OverviewSerializer(queries.overview_of(user)).data)


class MyMail(APIView):
    permission_classes = (permissions.IsAuthenticated,)
    serializer_class = MailWishSerializer

    def get(self, request: Request) -> Response:
        wishes = Subscription.objects.filter(user=require_user(request.user))
        return Response({"subscribed": wishes.exists()})

    def put(self, request: Request) -> Response:
        """Ask for mail when a match is scheduled or awaits the caller, or stop it."""
        wanted = validated(MailWishSerializer, request)["subscribed"]
        (subscribe if wanted else unsubscribe)(require_user(request.user))
        return self.get(request)
